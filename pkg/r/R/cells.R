# Seurat and SingleCellExperiment objects, and one network for each type of cell.

# After integration or add_regulons(), the default assay may hold no counts.
seurat_counts <- function(x) {
  assays <- intersect(c(SeuratObject::DefaultAssay(x), "RNA"), SeuratObject::Assays(x))
  if (identical(assays, c("SCT", "RNA"))) assays <- "RNA"
  for (layer in c("counts", "data")) {
    for (name in assays) {
      assay <- x[[name]]
      parts <- grep(paste0("^", layer, "($|\\.)"), SeuratObject::Layers(assay), value = TRUE)
      if (length(parts) > 1) {
        assay <- SeuratObject::JoinLayers(assay, layers = layer, new = layer)
        parts <- layer
      }
      if (length(parts)) {
        note <- paste0("Used the layer ", layer, " of the assay ", name, ".")
        return(list(values = SeuratObject::LayerData(assay, parts), note = note))
      }
    }
  }
  input_error("The Seurat object has no counts or data in ", toString(assays), ". Set its DefaultAssay().")
}

with_regulons <- function(value, verb, arguments) {
  x <- arguments$x
  if (inherits(x, "Seurat")) {
    # Seurat would change these names itself, with a warning.
    rownames(value$activity) <- gsub("[_|]", "-", rownames(value$activity))
    scores <- SeuratObject::CreateAssayObject(data = value$activity)
    SeuratObject::Misc(scores, "localgrn") <- value$tables
    suppressWarnings(x[[value$key]] <- scores) # It warns that the assay has no counts.
  } else if (isS4(x) && methods::is(x, "SingleCellExperiment")) {
    colnames(value$activity) <- colnames(x)
    scores <- SummarizedExperiment::SummarizedExperiment(list(activity = value$activity))
    SingleCellExperiment::altExp(x, value$key) <- scores
    S4Vectors::metadata(x)[[value$key]] <- value$tables
  } else {
    fields <- c(value[c("activity", "text")], value$tables)
    return(new_result("localgrn_regulons", fields, verb, arguments, NULL))
  }
  message(value$text)
  x
}

new_networks <- function(value) {
  structure(
    stats::setNames(lapply(value$networks, new_network), value$names),
    edges = value$edges, skipped = value$skipped, text = value$text, origin = value$origin,
    class = c("localgrn_networks", "localgrn_result")
  )
}
