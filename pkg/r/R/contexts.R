#' Say in which samples an edge holds
#'
#' `explain()` describes any two genes, whether or not they have an edge. `edge_conditions()` lists the local
#' and reversing edges that are specific to each value in the sample sheet.
#'
#' @param network A network, or the path of a saved one.
#' @param first,second Gene ids.
#' @param samples A sample sheet, as a data frame or a path. By default, the one that the run was given.
#' @param fdr List the conditions up to this q-value.
#' @return `explain()` gives a list with the pair's `pattern`, `context`, `score` and `q_value`; `contexts`,
#'   a row for each group of samples; `membership`, each sample's context (0 for a gap); the two genes'
#'   `values`; and the `conditions` that mark a context. It has [plot()][plot.localgrn_network] and
#'   [predict()][predict.localgrn_tree] methods. `edge_conditions()` gives a data frame.
#' @examples
#' made <- simulate_expression(30, 200, conditional = 0.5)
#' net <- dbomm(made$expression, samples = made$samples, progress = FALSE)
#' why <- explain(net, net$edges$source[1], net$edges$target[1])
#' why
#' table(why$membership, made$samples$treatment)
#' head(edge_conditions(net))
#' @export
explain <- function(network, first, second, samples = NULL, fdr = 0.05) {
  new_result("localgrn_explanation", "explain", supplied("network"), on = as_network(network))
}

# So that explain() still works when dplyr's masks it.
#' @exportS3Method dplyr::explain
explain.localgrn_network <- function(x, ...) { # nolint: object_name_linter.
  if (missing(x)) explain(...) else explain(x, ...)
}

#' @rdname explain
#' @export
edge_conditions <- function(network, samples = NULL, fdr = 0.05) {
  ask("conditions", supplied("network"), on = as_network(network))
}

#' A gene's model tree
#'
#' Fits the tree again from the network's data. It prints as rules.
#'
#' @inheritParams explain
#' @param gene A gene id.
#' @return A list with the `target`, its `relative_error` and the `root`. It has
#'   [plot()][plot.localgrn_network] and [predict()][predict.localgrn_tree] methods.
#' @examples
#' net <- regnet(simulate_expression(30, 100)$expression, progress = FALSE)
#' model_tree(net, net$edges$target[1])
#' @export
model_tree <- function(network, gene) {
  new_result("localgrn_tree", "tree", supplied("network"), on = as_network(network))
}

#' Predict a gene's level
#'
#' From a gene's model tree, or from the mixture of an explained pair. Levels are on the scale that the
#' network saw, after its transform.
#'
#' @param object A result of [model_tree()] or [explain()].
#' @param newdata Genes x samples. For a pair, a vector of the given gene's levels will do.
#' @param given The gene of the pair that is known. By default, the first that was named.
#' @param ... Must be empty.
#' @return A number for each sample.
#' @examples
#' x <- simulate_expression(30, 100)$expression
#' net <- regnet(x, progress = FALSE)
#' predict(model_tree(net, net$edges$target[1]), x[, 1:3])
#' @importFrom stats predict
#' @export
predict.localgrn_tree <- function(object, newdata, ...) {
  refuse_dots(...)
  call_bridge("predict", model = revive(object), values = pack_expression(newdata), arguments = NULL)
}

#' @rdname predict.localgrn_tree
#' @export
predict.localgrn_explanation <- function(object, newdata, given = NULL, ...) {
  refuse_dots(...)
  plain <- is.atomic(newdata) && is.null(dim(newdata))
  levels <- call_bridge(
    "predict",
    model = revive(object), values = if (plain) pack_column(newdata) else pack_expression(newdata),
    arguments = pack_arguments(list(given = given))
  )
  if (plain) stats::setNames(levels, names(newdata)) else levels
}

#' @export
print.localgrn_result <- function(x, ...) {
  cat(attr(x, "text"), "\n", sep = "")
  invisible(x)
}
