# R values to and from the plain forms of the Python package localgrn.api.r. reticulate's own conversions
# turn NA into TRUE or "NA", and corrupt the text columns of pandas 3.

is_string <- function(x) is.character(x) && length(x) == 1 && !is.matrix(x) && !is.na(x)

is_file <- function(x) is_string(x) && utils::file_test("-f", x)

as_text <- function(x) {
  text <- as.character(x)
  if (is.numeric(x) && !is.object(x)) {
    whole <- is.finite(x) & x == round(x)
    text[whole] <- sprintf("%.0f", x[whole]) # The Entrez id 100000 is not 1e+05.
  }
  if (!l10n_info()[["UTF-8"]] && !l10n_info()[["Latin-1"]]) {
    Encoding(text)[Encoding(text) == "unknown" & validUTF8(text)] <- "UTF-8"
  }
  enc2utf8(text)
}

pack_arguments <- function(arguments) {
  if (length(arguments)) Map(pack_argument, arguments, names(arguments))
}

pack_argument <- function(value, name) {
  if (name %in% networks_arguments && (!is.list(value) || is.object(value))) {
    input_error(name, " must be a named list, as in list(regnet = one, dbomm = another).")
  }
  if (is.null(value) || reticulate::is_py_object(value)) {
    value
  } else if (inherits(value, "localgrn_result")) {
    if (name %in% expression_arguments) input_error(name, " is a ", class(value)[1], ". Give a matrix.")
    revive(value)
  } else if (name %in% expression_arguments && !is_string(value)) {
    pack_expression(value)
  } else if (is.data.frame(value) || inherits(value, "DataFrame")) {
    table <- as.data.frame(value, optional = TRUE)
    pack_table(table, row_names = name %in% c(sheet_arguments, edge_arguments, "names"))
  } else if (name == "names" && !is.null(names(value))) {
    pack_table(data.frame(id = names(value), symbol = as_text(unlist(value))))
  } else if (is.matrix(value) && name %in% edge_arguments) {
    pack_table(matrix_as_edges(value, name))
  } else if (is.list(value)) {
    pack_list(value, name)
  } else if (name %in% repeated_arguments) {
    ids <- pack_ids(value, name)
    if (length(ids) == 1) ids[[1]] else ids # Another verb may take just one value under this name.
  } else if (name %in% gene_list_arguments && !is_file(value)) {
    pack_ids(value, name)
  } else {
    pack_scalar(value, name)
  }
}

pack_list <- function(value, name) {
  if (name %in% gene_list_arguments) {
    return(pack_ids(unlist(value), name))
  }
  if (is.null(names(value)) || !all(nzchar(names(value))) || anyDuplicated(names(value))) {
    input_error("Give each element of ", name, " a name of its own, as in list(first = ..., second = ...).")
  }
  names(value) <- as_text(names(value))
  if (name %in% networks_arguments) lapply(value, pack_argument, "network") else lapply(value, pack_ids, name)
}

pack_ids <- function(value, name) {
  if (is.logical(value) || !is.atomic(value)) {
    input_error(name, " must hold names or ids, such as rownames(x)[chosen], not ", class(value)[1], ".")
  }
  as.list(as_text(value[!is.na(value)]))
}

pack_scalar <- function(value, name) {
  if (!is.atomic(value) || length(value) != 1 || is.na(value)) {
    input_error(name, " must be one value, and not NA.")
  }
  if (is.factor(value) || is.character(value) || name %in% c(gene_arguments, "given")) {
    value <- as_text(value)
    if (name %in% path_arguments) value <- path.expand(value)
  }
  as.vector(value)
}

matrix_as_edges <- function(x, name) {
  if (is.character(x) || (ncol(x) <= 3 && is.null(rownames(x)))) {
    return(as.data.frame(x))
  }
  if (is.null(rownames(x)) || is.null(colnames(x))) {
    input_error("The matrix ", name, " needs gene ids as its row and column names.")
  }
  if (nrow(x) > ncol(x)) x <- t(x) # Targets outnumber regulators.
  cells <- which(!is.na(x) & x != 0, arr.ind = TRUE, useNames = FALSE)
  data.frame(source = rownames(x)[cells[, 1]], target = colnames(x)[cells[, 2]], score = as.double(x[cells]))
}

pack_column <- function(column) {
  if (is.numeric(column) || (is.logical(column) && all(is.na(column)))) {
    return(as.array(as.double(column)))
  }
  text <- as_text(column)
  levels <- unique(text[!is.na(text)])
  list(.kind = "text", codes = as.array(match(text, levels, 0L)), levels = as.list(levels))
}

pack_table <- function(x, row_names = FALSE) {
  index <- if (row_names && .row_names_info(x) > 0) as.list(as_text(rownames(x)))
  columns <- Filter(function(column) is.atomic(column) && NCOL(column) == 1, as.list(x))
  list(
    .kind = "table", titles = as.list(as_text(names(columns))),
    columns = unname(lapply(columns, pack_column)), index = index
  )
}

pack_expression <- function(x) {
  if (is.data.frame(x)) {
    return(list(.kind = "expression_table", table = pack_table(x, row_names = TRUE)))
  }
  sheet <- attr(x, "samples")
  symbols <- attr(x, "symbols")[rownames(x)]
  features <- if (length(symbols)) data.frame(symbol = unname(symbols))
  notes <- list()
  if (inherits(x, "Seurat")) {
    found <- seurat_counts(x)
    sheet <- x[[]][colnames(found$values), , drop = FALSE]
    notes <- list(found$note)
    x <- found$values
  } else if (isS4(x) && methods::is(x, "SummarizedExperiment")) {
    sheet <- as.data.frame(SummarizedExperiment::colData(x), optional = TRUE)
    features <- as.data.frame(SummarizedExperiment::rowData(x), optional = TRUE)
    assays <- names(SummarizedExperiment::assays(x))
    raw <- methods::is(x, "SingleCellExperiment") && "counts" %in% assays
    used <- if (raw) "the raw counts" else paste0("the first assay, ", assays[1])
    if (length(assays) > 1) notes <- list(paste0("Used ", used, "."))
    x <- SummarizedExperiment::assay(x, if (raw) "counts" else 1)
  } else if (isS4(x) && methods::is(x, "ExpressionSet")) {
    sheet <- Biobase::pData(x)
    features <- Biobase::fData(x)
    x <- Biobase::exprs(x)
  } else if (!is.data.frame(sheet) || !identical(rownames(sheet), colnames(x))) {
    sheet <- NULL
  }
  values <- pack_values(x)
  ids <- function(names, count) as_text(if (is.null(names)) seq_len(count) else names)
  samples <- ids(colnames(x), ncol(x))
  list(
    .kind = "matrix", values = values, genes = pack_column(ids(rownames(x), nrow(x))),
    samples = as.list(replace(samples, is.na(samples), "unnamed")),
    sheet = if (!is.null(sheet)) pack_table(sheet), features = if (length(features)) pack_table(features),
    notes = notes
  )
}

pack_values <- function(x) {
  if (length(dim(x)) != 2 || any(dim(x) == 0)) {
    input_error(
      "x must have genes in rows and samples in columns: a matrix, data frame, SummarizedExperiment, ",
      "ExpressionSet, Seurat object or path. It is ", if (length(dim(x)) == 2) "empty" else class(x)[1], "."
    )
  }
  if (inherits(x, "IterableMatrix") || (inherits(x, "DelayedMatrix") && DelayedArray::is_sparse(x))) {
    x <- methods::as(x, "dgCMatrix")
  }
  if (isS4(x) && methods::is(x, "sparseMatrix")) {
    x <- methods::as(methods::as(methods::as(x, "dMatrix"), "generalMatrix"), "CsparseMatrix")
    return(list(
      .kind = "sparse", values = as.array(x@x), rows = as.array(x@i), starts = as.array(x@p),
      shape = as.list(dim(x))
    ))
  }
  x <- as.matrix(x)
  if (!is.numeric(x) && !is.logical(x)) {
    input_error("The matrix holds ", typeof(x), " values. Give numbers, with the gene ids as row names.")
  }
  if (!is.double(x) || is.object(x)) x <- matrix(as.double(x), nrow(x))
  x
}

unpack <- function(x) {
  if (is.array(x) && length(dim(x)) == 1) dim(x) <- NULL
  if (is.double(x) && anyNA(x)) x[is.nan(x)] <- NA
  if (!is.list(x)) {
    return(x)
  }
  x <- lapply(x, unpack)
  if (is.null(x[[".kind"]])) {
    return(x)
  }
  switch(x[[".kind"]],
    text = as.character(x$levels)[replace(x$codes, x$codes == 0L, NA)],
    named = stats::setNames(x$values, x$names),
    table = unpack_table(x),
    matrix = structure(x$values, dimnames = list(x$rows, x$columns)),
    sparse = Matrix::sparseMatrix(
      i = x$places, p = x$starts, x = x$values, index1 = FALSE,
      dims = c(length(x$rows), length(x$columns)), dimnames = list(x$rows, x$columns)
    )
  )
}

unpack_table <- function(x) {
  table <- list2DF(stats::setNames(x$columns, as.character(x$titles)))
  if (!is.null(x$rows)) rownames(table) <- x$rows
  attr(table, "notes") <- x$notes
  table
}
