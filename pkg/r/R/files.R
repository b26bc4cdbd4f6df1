#' Save, open and export results
#'
#' `save_network()` writes `edges.tsv`, `run.json`, `network.npz` and `report.html`. Python and the command
#' line open that folder, and `load_network()` opens theirs. `export_network()` writes the edges for another
#' program, and `write_report()` writes the page alone. `save_result()` writes the tables, figure or
#' sequences of an explanation, modules, promoters or a simulation.
#'
#' @param network A network.
#' @param x A result of [explain()], [modules()], [promoters()] or [simulate_expression()].
#' @param folder,path Where to write or read.
#' @param force Replace an earlier result.
#' @param format `"graphml"`, `"sif"`, `"cx2"`, `"pyscenic"`, `"beeline"`, `"dream"`, `"gmt"`, `"xlsx"`,
#'   `"matrix"` or `"tsv"`. By default, as the file's ending says.
#' @param samples Another sample sheet.
#' @param figure_format `"png"`, `"svg"` or `"pdf"`, for an explanation or modules.
#' @return `load_network()` gives a [localgrn_network]. The others give the path, invisibly.
#' @examples
#' net <- dbomm(simulate_expression(30, 100)$expression, progress = FALSE)
#' folder <- save_network(net, tempfile())
#' identical(load_network(folder)$edges, net$edges)
#' export_network(net, file.path(folder, "network.graphml"))
#' @export
save_network <- function(network, folder, force = FALSE) {
  ask("save", supplied("network"), on = as_network(network))
  invisible(folder)
}

#' @rdname save_network
#' @export
load_network <- function(path) new_network("load", supplied())

#' @rdname save_network
#' @export
export_network <- function(network, path, format = NULL, force = FALSE) {
  ask("export", supplied("network"), on = as_network(network))
  invisible(path)
}

#' @rdname save_network
#' @export
write_report <- function(network, path, samples = NULL, force = FALSE) {
  ask("report", supplied("network"), on = as_network(network))
  invisible(path)
}

#' @rdname save_network
#' @export
save_result <- function(x, folder, figure_format = "png", force = FALSE) {
  drawn <- inherits(x, c("localgrn_explanation", "localgrn_modules"))
  if (!drawn && !inherits(x, c("localgrn_network", "localgrn_promoters", "localgrn_simulation"))) {
    input_error("A ", class(x)[1], " has no files of its own. Use saveRDS() or write.csv().")
  }
  ask("save", supplied(c("x", if (!drawn) "figure_format")), on = x)
  invisible(folder)
}
