#' @export
print.localgrn_modules <- function(x, ...) {
  cat(nrow(x$table), " modules (", x$method, ")\n", sep = "")
  if (nrow(x$table)) print(x$table, row.names = FALSE)
  invisible(x)
}

#' @export
print.localgrn_promoters <- function(x, ...) {
  writeLines(as.character(x$notes))
  print(utils::head(x$table[names(x$table) != "sequence"]))
  invisible(x)
}

#' @export
print.localgrn_simulation <- function(x, ...) {
  cat(sprintf(
    "A simulation of %d genes in %d samples, with %d edges: $expression, $truth, $samples, $regulators\n",
    nrow(x$expression), ncol(x$expression), nrow(x$truth)
  ))
  invisible(x)
}

#' @export
print.localgrn_result <- function(x, ...) {
  cat(attr(x, "text"), "\n", sep = "")
  invisible(x)
}

# nolint start: object_name_linter. The generic names the argument.
#' @export
as.data.frame.localgrn_result <- function(x, row.names = NULL, optional = FALSE, ...) {
  switch(class(x)[1],
    localgrn_evaluation = list2DF(x[setdiff(names(x), c("curve", "notes"))]),
    localgrn_comparison = ,
    localgrn_promoters = x$table,
    localgrn_explanation = x$contexts,
    localgrn_networks = attr(x, "edges"),
    localgrn_modules = x$genes,
    input_error("A ", class(x)[1], " is not one table. Its parts are ", toString(names(x)), ".")
  )
}
# nolint end
