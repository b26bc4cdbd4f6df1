#' Draw a result
#'
#' Draws on the current device: an explained pair's samples, the heat map of modules or of drivers, or
#' precision-recall curves. The figure is an image; [save_result()] writes
#' those of explanations and modules as SVG or PDF.
#'
#' @param x A result.
#' @param traits Draw the modules against the sample sheet.
#' @param ... Must be empty.
#' @return `x`, invisibly.
#' @export
plot.localgrn_result <- function(x, ...) {
  refuse_dots(...)
  if (inherits(x, c("localgrn_promoters", "localgrn_simulation"))) {
    input_error("A ", class(x)[1], " has no figure.")
  }
  draw(x, list())
}

#' @rdname plot.localgrn_result
#' @export
plot.localgrn_modules <- function(x, traits = FALSE, ...) {
  refuse_dots(...)
  draw(x, list(traits = traits))
}

#' @rdname plot.localgrn_result
#' @export
plot.localgrn_drivers <- function(x, ...) {
  refuse_dots(...)
  draw(x, list())
}

# A part of the table has no heat map of its own.
#' @export
`[.localgrn_drivers` <- function(x, ...) {
  structure(x, recipe = NULL, class = "data.frame")[...]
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
