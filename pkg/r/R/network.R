new_network <- function(value) structure(value, class = c("localgrn_network", "localgrn_result"))

as_network <- function(network) {
  if (inherits(network, "localgrn_networks")) {
    input_error("This has a network for each group. Choose one, as in x[[", deparse(names(network)[1]), "]].")
  }
  if (is_string(network)) network <- load_network(network)
  if (!inherits(network, "localgrn_network")) {
    input_error("network must come from a method such as infer(), or be the path of a saved one.")
  }
  network
}

#' A gene network
#'
#' What every method returns. It is plain R data, so `saveRDS()` keeps all of it. Its parts are `edges`,
#' `method`, `directed`, `genes`, `regulators`, `dropped` (each dropped gene's reason), `summary` and `info`.
#'
#' @param x,object,network A network.
#' @param row.names,optional,... Not used.
#' @return `as.data.frame()` gives the edges, strongest first: `source`, `target`, `score`, `q_value`, `sign`
#'   and the method's own columns. `candidates()` gives each gene's strongest pairs, whether or not they
#'   passed the cut.
#'
#'   `score_matrix()` gives those pairs' scores with regulators in rows, targets in columns and `NA`
#'   elsewhere; a run with `keep_all = TRUE` fills it. `as.matrix()` gives weights as GENIE3 does: the
#'   same, but with 0 for `NA` and for scores below 0.
#'
#'   `as_igraph()` and `igraph::as.igraph()` give a graph of all genes, with the edges' columns as attributes.
#' @examples
#' net <- dbomm(simulate_expression(30, 100)$expression, progress = FALSE)
#' summary(net)
#' head(as.data.frame(net))
#' as.matrix(net)[1:3, 1:3]
#' if (requireNamespace("igraph", quietly = TRUE)) igraph::degree(as_igraph(net))
#' @name localgrn_network
NULL

#' @export
print.localgrn_network <- function(x, n = 6, ...) {
  cat("<", x$method, " network>\n", x$summary, "\n", sep = "")
  if (nrow(x$edges)) print(utils::head(x$edges, n), digits = 3)
  if (nrow(x$edges) > n) cat("... and", format(nrow(x$edges) - n, big.mark = ","), "more in $edges\n")
  invisible(x)
}

#' @rdname localgrn_network
#' @export
summary.localgrn_network <- function(object, ...) {
  edges <- object$edges
  degrees <- sort(table(c(edges$source, edges$target), dnn = NULL), decreasing = TRUE)
  parts <- list(
    text = object$summary, n_genes = length(object$genes), n_edges = nrow(edges),
    scores = summary(edges$score), hubs = utils::head(degrees)
  )
  structure(parts, class = "summary.localgrn_network")
}

#' @export
print.summary.localgrn_network <- function(x, ...) {
  cat(x$text, "\n", sep = "")
  if (x$n_edges) {
    cat("\nScores:\n")
    print(x$scores)
    cat("\nGenes with the most edges:\n")
    print(x$hubs)
  }
  invisible(x)
}

# nolint start: object_name_linter. The generic names the argument.
#' @rdname localgrn_network
#' @export
as.data.frame.localgrn_network <- function(x, row.names = NULL, optional = FALSE, ...) x$edges
# nolint end

#' @rdname localgrn_network
#' @export
candidates <- function(network) call_bridge("candidates", network = revive(as_network(network)))

#' @rdname localgrn_network
#' @export
score_matrix <- function(network) call_bridge("score_matrix", network = revive(as_network(network)))

#' @rdname localgrn_network
#' @export
as.matrix.localgrn_network <- function(x, ...) {
  weights <- score_matrix(x)
  replace(weights, is.na(weights) | weights < 0, 0)
}

#' @rdname localgrn_network
#' @export
as_igraph <- function(x, ...) {
  x <- as_network(x)
  if (!requireNamespace("igraph", quietly = TRUE)) input_error("Run install.packages(\"igraph\") first.")
  # graph_from_data_frame() would take a gene named NA for a missing value.
  graph <- igraph::make_empty_graph(0, x$directed)
  graph <- igraph::add_vertices(graph, length(x$genes), name = x$genes)
  ends <- rbind(match(x$edges$source, x$genes), match(x$edges$target, x$genes))
  igraph::add_edges(graph, c(ends), attr = as.list(x$edges[-(1:2)]))
}

#' @exportS3Method igraph::as.igraph
as.igraph.localgrn_network <- function(x, ...) as_igraph(x) # nolint: object_name_linter.
