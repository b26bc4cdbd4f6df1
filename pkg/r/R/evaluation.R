#' Judge networks against known edges
#'
#' `compare_networks()` judges several on the pairs that all of them could have found.
#'
#' @param network A network, the path of a saved one, an edge list (a data frame or file of source, target
#'   and score), or a weight matrix with sources in rows.
#' @param networks A named list of those.
#' @param truth The known edges: a data frame, a file or an adjacency matrix.
#' @param directed Whether an edge must point the right way. By default, if every network is directed.
#' @param restrict Count only the `"genes"` of `truth`, or only its `"regulators"` against its genes.
#' @param genes,regulators The genes to count, and those that count as sources. By default, the network's.
#' @param symmetric An edge list is undirected, so each row stands for both directions.
#' @param rank_by Which scores of an edge list are strong: `"largest"`, `"absolute"` or `"smallest"`.
#' @return `evaluate()` gives a list with `average_precision`, `chance`, `auroc`, `precision`, `recall` and
#'   more, and the precision-recall `curve`. `compare_networks()` gives a list whose `table` has a row for
#'   each network. Both have `as.data.frame()` and `plot()` methods.
#' @examples
#' made <- simulate_expression(30, 100)
#' net <- dbomm(made$expression, progress = FALSE)
#' evaluate(net, made$truth)
#' pearson <- baseline(made$expression, "pearson", progress = FALSE)
#' as.data.frame(compare_networks(list(dbomm = net, pearson = pearson), made$truth))[1:4]
#' @export
evaluate <- function(network, truth, directed = NULL, restrict = "none", genes = NULL, regulators = NULL,
                     symmetric = NULL, rank_by = "largest") {
  new_result("localgrn_evaluation", "evaluate", supplied())
}

#' @rdname evaluate
#' @export
compare_networks <- function(networks, truth, directed = NULL, restrict = "none", genes = NULL,
                             regulators = NULL, symmetric = NULL, rank_by = "largest") {
  if (!is.list(networks) || is.object(networks)) {
    input_error("networks must be a named list, as in list(regnet = one, dbomm = another).")
  }
  new_result("localgrn_comparison", "compare", supplied())
}

# nolint start: object_name_linter. The generic names the argument.
#' @export
as.data.frame.localgrn_result <- function(x, row.names = NULL, optional = FALSE, ...) {
  switch(class(x)[1],
    localgrn_evaluation = list2DF(x[setdiff(names(x), c("curve", "notes"))]),
    localgrn_comparison = ,
    localgrn_promoters = x$table,
    localgrn_explanation = x$contexts,
    localgrn_modules = x$genes,
    input_error("A ", class(x)[1], " is not one table. Its parts are ", toString(names(x)), ".")
  )
}
# nolint end
