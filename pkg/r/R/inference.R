#' Infer a gene network
#'
#' `infer()` is the recommended method. It joins model trees on subsamples with DBoMM scores and
#' correlations, and gives directed edges. `regnet()` fits one M5' model tree for each gene, and `dbomm()` a
#' Gaussian mixture for each pair; their edges are undirected.
#'
#' @param x Genes in rows and samples in columns: a matrix, a sparse `Matrix`, a data frame with row names or
#'   a column of ids, a `SummarizedExperiment` (its first assay), an `ExpressionSet`, or a path. `NA` is a
#'   gap. A Bioconductor object's column data become the sample sheet.
#' @param perturbed The sheet column that names the gene each sample knocked out or down. By default such a
#'   column is recognised; `"none"` ignores it.
#' @param theta Drop trees whose relative error is this many percent or more. `NULL` keeps all.
#' @param rounds Grow this many trees for each gene, on subsamples of samples and genes.
#' @param score `"bic"`, or `"likelihood"` for the plain log-likelihood ratio.
#' @param paper Run the procedure exactly as published, with its own cut. `per_gene` and `transform` then
#'   apply only when given.
#' @param regulators Only these genes may be a source: ids, or the path of a list. Numbers are ids too, never
#'   row positions.
#' @param fdr The false discovery rate of the cut, estimated by shuffling.
#' @param per_gene Keep an edge only if it is among this many strongest of one of its genes. `NULL`: no limit.
#' @param keep_all List every scored pair, with no cut and no limit.
#' @param transform `"auto"`, `"none"`, `"log"`, `"counts"` or `"rank"`.
#' @param samples The sample sheet: a data frame with the samples as row names or in a column, or a path.
#' @param adjust Sheet columns, such as batch, whose effect is removed.
#' @param replicates Samples that share this sheet column's value are averaged.
#' @param top_variable Keep only this many most variable genes, and the regulators.
#' @param genes Keep only these genes: ids, or the path of a list.
#' @param threads By default, the cores that this process may use.
#' @param seed Fixes the shuffles and other random draws. `set.seed()` has no effect on them.
#' @param checkpoint A folder for finished blocks. The same call goes on from them after an interruption.
#' @param client The address of a Dask scheduler to run the blocks on.
#' @param progress Say what was read, how long is left and what was found, as messages.
#' @return A [localgrn_network].
#' @examples
#' made <- simulate_expression(30, 100)
#' net <- infer(made$expression, regulators = made$regulators)
#' head(net$edges)
#'
#' regnet(made$expression, progress = FALSE)
#' dbomm(made$expression, fdr = 0.01, progress = FALSE)
#' @export
infer <- function(x, perturbed = NULL,
                  regulators = NULL, fdr = 0.05, per_gene = 50, keep_all = FALSE, transform = "auto",
                  samples = NULL, adjust = NULL, replicates = NULL, top_variable = NULL, genes = NULL,
                  threads = NULL, seed = 0, checkpoint = NULL, client = NULL, progress = TRUE) {
  new_network("infer", supplied())
}

#' @rdname infer
#' @export
regnet <- function(x, theta = 100, rounds = NULL, paper = FALSE,
                   regulators = NULL, fdr = 0.05, per_gene = 50, keep_all = FALSE, transform = "auto",
                   samples = NULL, adjust = NULL, replicates = NULL, top_variable = NULL, genes = NULL,
                   threads = NULL, seed = 0, checkpoint = NULL, client = NULL, progress = TRUE) {
  new_network("regnet", supplied())
}

#' @rdname infer
#' @export
dbomm <- function(x, score = "bic", paper = FALSE,
                  regulators = NULL, fdr = 0.05, per_gene = 50, keep_all = FALSE, transform = "auto",
                  samples = NULL, adjust = NULL, replicates = NULL, top_variable = NULL, genes = NULL,
                  threads = NULL, seed = 0, checkpoint = NULL, client = NULL, progress = TRUE) {
  new_network("dbomm", supplied())
}

#' Infer a network by a standard measure
#'
#' @inheritParams infer
#' @param measure `"pearson"`, `"spearman"`, `"kendall"`, `"euclidean"`, `"mi"`, `"partial-pearson"` or
#'   `"partial-spearman"`. Or an R package, which runs in this session and is cut by its own rule:
#'   `"genenet"`, `"simone"`, `"g1dbn"`, `"mclust"` or `"genie3"`.
#' @param ... The R package's options. GeneNet: `probability`. simone: `criterion`, `n_penalties`,
#'   `clustering`. G1DBN: `alpha1`, `alpha2`, `estimator`. mclust: `max_components`. GENIE3: `n_trees`,
#'   `tree_method`, `split_genes`, `min_weight`, `max_links`.
#' @return A [localgrn_network].
#' @examples
#' baseline(simulate_expression(30, 100)$expression, "spearman", progress = FALSE)
#' @export
baseline <- function(x, measure,
                     regulators = NULL, fdr = 0.05, per_gene = 50, keep_all = FALSE, transform = "auto",
                     samples = NULL, adjust = NULL, replicates = NULL, top_variable = NULL, genes = NULL,
                     threads = NULL, seed = 0, checkpoint = NULL, client = NULL, progress = TRUE, ...) {
  if (sum(nzchar(...names())) < ...length()) input_error("Give the R package's options by name.")
  new_network("baseline", c(supplied(), list(...)))
}
