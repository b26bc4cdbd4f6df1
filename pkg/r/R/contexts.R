# So that explain() still works when dplyr's masks it.
#' @exportS3Method dplyr::explain
explain.localgrn_network <- function(x, ...) { # nolint: object_name_linter.
  if (missing(x)) explain(...) else explain(x, ...)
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
