#' Save an explanation, modules, promoters or a study
#'
#' Writes its tables, and its figure or sequences.
#'
#' @param x A result of [explain()], [modules()], [promoters()], [simulate_expression()] or
#'   [example_study()], or of [infer()] with `by`.
#' @param folder Where to write.
#' @param figure_format `"png"`, `"svg"` or `"pdf"`, for an explanation or modules.
#' @param force Replace an earlier result.
#' @return The folder, invisibly.
#' @examples
#' save_result(simulate_expression(30, 100), tempfile())
#' @export
save_result <- function(x, folder, figure_format = "png", force = FALSE) {
  drawn <- inherits(x, c("localgrn_explanation", "localgrn_modules"))
  saved <- c("localgrn_network", "localgrn_networks", "localgrn_promoters", "localgrn_simulation",
             "localgrn_example")
  if (!drawn && !inherits(x, saved)) {
    input_error("A ", class(x)[1], " has no files of its own. Use saveRDS() or write.csv().")
  }
  call_verb("save", supplied(c("x", if (!drawn) "figure_format")), on = x)
}
