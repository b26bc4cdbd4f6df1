#' Read an expression table
#'
#' The format is told from the content: delimited text, workbooks, Parquet, AnnData and more.
#'
#' @param source A file, or a folder with one file for each sample.
#' @param genes_in `"rows"` or `"columns"`, where the file does not show it.
#' @param regulators,samples A gene list and a sample sheet, used here only to find the genes' axis.
#' @param id_column The column of ids, by name or number.
#' @param duplicates What to do with repeated gene ids: `"mean"`, `"sum"`, `"max"` or `"first"`. By default
#'   they are an error.
#' @param sheet A workbook's sheet, by name or number.
#' @param layer An AnnData layer, or `"raw"`.
#' @param na Further values that mark a gap, such as -1.
#' @return A genes x samples matrix, sparse if the file is. What the file says about its samples is in the
#'   attribute `samples`, which the methods take as the sample sheet.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("gene,a,b,c", "lexA,1,2,3", "recA,4,NA,6"), path)
#' read_expression(path)
#' @export
read_expression <- function(source, genes_in = NULL, regulators = NULL, samples = NULL, id_column = NULL,
                            duplicates = NULL, sheet = NULL, layer = NULL, na = NULL) {
  found <- ask("read_expression", supplied())
  for (note in found$notes) message(note)
  structure(found$values, samples = found$samples)
}

#' Simulate expression data from a random network
#'
#' @param n_genes,n_samples The size of the matrix.
#' @param n_regulators Genes that may regulate others. By default, a fifth of the genes.
#' @param in_degree The mean number of regulators of a regulated gene.
#' @param hubs Whether a few regulators have most of the targets.
#' @param noise Measurement noise, as a share of each gene's standard deviation.
#' @param biological_noise A gene's own variation, which is passed on to its targets.
#' @param conditional The share of edges that depend on the sheet's `treatment`.
#' @param counts `"bulk"` or `"sparse"` gives read counts with uneven depth.
#' @param knockouts How many of the samples have one gene knocked out.
#' @param seed Fixes the network and the data.
#' @return A list of `expression` (genes x samples), `truth`, `samples` and `regulators`.
#' @examples
#' made <- simulate_expression(30, 100, conditional = 0.3)
#' head(made$truth)
#' @export
simulate_expression <- function(n_genes = 100, n_samples = 100, n_regulators = NULL, in_degree = 2,
                                hubs = TRUE, noise = 0.2, biological_noise = 0.5, conditional = 0,
                                counts = "none", knockouts = 0, seed = 0) {
  new_result("localgrn_simulation", "simulate", supplied())
}

#' @export
print.localgrn_simulation <- function(x, ...) {
  cat(sprintf(
    "A simulation of %d genes in %d samples, with %d edges: $expression, $truth, $samples, $regulators\n",
    nrow(x$expression), ncol(x$expression), nrow(x$truth)
  ))
  invisible(x)
}
