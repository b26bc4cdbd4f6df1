# `make test-r` must never pass by skipping.
needs <- function(package) {
  if (nzchar(Sys.getenv("LOCALGRN_REQUIRE_R"))) loadNamespace(package)
  testthat::skip_if_not_installed(package)
}

expect_input_error <- function(code, text) {
  testthat::expect_error(code, text, class = "localgrn_input_error")
}

pearson <- function(x, ...) baseline(x, "pearson", keep_all = TRUE, progress = FALSE, ...)

r_script <- function(...) {
  script <- tempfile(fileext = ".R")
  writeLines(c(sprintf(".libPaths(%s)", deparse1(.libPaths())), "library(localgrn)", ...), script)
  script
}

rscript <- file.path(R.home("bin"), "Rscript")

in_new_r <- function(..., env = NULL) {
  needs("processx")
  processx::run(rscript, r_script(...), env = c("current", R_TESTS = "", env), timeout = 600)$stdout
}
