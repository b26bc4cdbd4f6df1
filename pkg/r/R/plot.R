#' Draw a result
#'
#' Draws on the current device: a network's strongest edges, an explained pair's samples, a model tree, the
#' heat map of modules, or precision-recall curves. The figure is an image; [save_result()] writes those of
#' explanations and modules as SVG or PDF.
#'
#' @param x A result.
#' @param most_genes,most_edges Draw at most this many.
#' @param depth Draw this many levels of splits.
#' @param ... Must be empty.
#' @return `x`, invisibly.
#' @examples
#' plot(dbomm(simulate_expression(30, 100)$expression, progress = FALSE))
#' @export
plot.localgrn_network <- function(x, most_genes = 200, most_edges = 600, ...) {
  refuse_dots(...)
  draw(x, supplied("x"))
}

#' @rdname plot.localgrn_network
#' @export
plot.localgrn_tree <- function(x, depth = 4, ...) {
  refuse_dots(...)
  draw(x, supplied("x"))
}

#' @rdname plot.localgrn_network
#' @export
plot.localgrn_result <- function(x, ...) {
  refuse_dots(...)
  if (inherits(x, c("localgrn_promoters", "localgrn_simulation"))) {
    input_error("A ", class(x)[1], " has no figure.")
  }
  draw(x, list())
}

dots_per_inch <- 200

draw <- function(x, arguments) {
  pixels <- pmin(dots_per_inch * grDevices::dev.size("in"), 4000)
  image <- png::readPNG(native = TRUE, call_bridge(
    "draw",
    result = revive(x), arguments = pack_arguments(arguments), width = pixels[1], height = pixels[2]
  ))
  before <- graphics::par(mar = rep(0, 4))
  on.exit(graphics::par(before))
  graphics::plot.new()
  graphics::plot.window(c(0, ncol(image)), c(0, nrow(image)), asp = 1, xaxs = "i", yaxs = "i")
  graphics::rasterImage(image, 0, 0, ncol(image), nrow(image))
  invisible(x)
}
