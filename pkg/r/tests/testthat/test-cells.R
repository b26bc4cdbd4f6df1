# tfB is high in B cells, and tfC acts in T cells only.
made_cells <- function() {
  set.seed(1)
  type <- rep(c("B", "T", "rare"), c(200, 200, 10))
  own <- matrix(rnorm(3 * 410), 3, dimnames = list(c("tfA", "tfB", "tfC"), paste0("c", 1:410)))
  own["tfB", ] <- own["tfB", ] + 2 * (type == "B")
  acting <- own
  acting["tfC", type != "T"] <- rnorm(210)
  known <- data.frame(regulator = rep(rownames(own), each = 6), target = paste0("g", 1:18))
  levels <- rbind(own, 0.8 * acting[known$regulator, ], matrix(0, 60, 410))
  rownames(levels) <- c(rownames(own), known$target, paste0("other", 1:60))
  counts <- Matrix::Matrix(replace(levels, TRUE, rpois(length(levels), 2 * exp(levels))), sparse = TRUE)
  list(counts = counts, known = known, sheet = data.frame(type, row.names = colnames(own)), own = own)
}

edges_of <- function(x) infer(x, regulators = c("tfA", "tfB", "tfC"), progress = FALSE)$edges[1:5]

test_that("a Seurat object goes in, and comes back with its regulons", {
  needs("SeuratObject")
  made <- made_cells()
  cells <- SeuratObject::CreateSeuratObject(made$counts, meta.data = made$sheet)
  expect_identical(edges_of(cells), edges_of(made$counts))
  parted <- cells
  parted[["RNA"]] <- split(parted[["RNA"]], parted$type)
  expect_identical(edges_of(parted), edges_of(made$counts))
  expect_message(found <- add_regulons(parted, made$known, by = "type"), "B: tfB")
  activity <- SeuratObject::LayerData(found, assay = "localgrn", layer = "data")
  expect_gt(cor(activity["tfA", colnames(made$own)], made$own["tfA", ]), 0.7)
  expect_identical(SeuratObject::Misc(found[["localgrn"]], "localgrn")$specific$regulator[1], "tfB")
  SeuratObject::DefaultAssay(found) <- "localgrn"
  expect_identical(edges_of(found), edges_of(made$counts))
})

test_that("so does a SingleCellExperiment", {
  needs("SingleCellExperiment")
  made <- made_cells()
  assays <- list(logcounts = 0 * made$counts, counts = made$counts)
  cells <- SingleCellExperiment::SingleCellExperiment(assays, colData = made$sheet)
  net <- infer(cells, regulators = rownames(made$own), progress = FALSE)
  expect_match(net$summary, "Used the raw counts")
  found <- suppressMessages(add_regulons(cells, net, min_targets = 3))
  activity <- SummarizedExperiment::assay(SingleCellExperiment::altExp(found, "localgrn"))
  expect_gt(cor(activity["tfA", ], made$own["tfA", ]), 0.7)
  expect_identical(S4Vectors::metadata(found)$localgrn$edges$target, net$edges$target)
})

test_that("by gives a list of networks, with their table", {
  made <- made_cells()
  expect_warning(
    nets <- infer(
      made$counts,
      regulators = rownames(made$own), samples = made$sheet, by = "type", progress = FALSE
    ),
    "rare"
  )
  expect_named(nets, c("B", "T"))
  expect_named(attr(nets, "skipped"), "rare")
  expect_s3_class(explain(nets$B, "tfA", "g1"), "localgrn_explanation")
  table <- as.data.frame(nets)
  expect_identical(unique(table$holds_in[table$source == "tfC" & table$status == "specific"]), "T")
  expect_output(print(nets), "One network for each type")
  folder <- save_result(nets, tempfile())
  expect_identical(utils::read.delim(file.path(folder, "comparison.tsv"))$status, table$status)
  expect_identical(rownames(add_regulons(made$counts, nets, min_targets = 3)$activity), rownames(made$own))
  expect_input_error(explain(nets, "tfA", "g1"), "Choose one")
})
