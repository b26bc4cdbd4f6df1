# Builds the package in the given folder and runs R CMD check --as-cran, offline. Errors and warnings fail.
package <- normalizePath(commandArgs(trailingOnly = TRUE))
setwd(tempdir())

# An empty repository stands in for CRAN and Bioconductor.
dir.create("repository/src/contrib", recursive = TRUE)
invisible(file.create("repository/src/contrib/PACKAGES"))
repository <- paste0("file://", normalizePath("repository"))
writeLines(sprintf("options(repos = c(CRAN = '%1$s', BioCsoft = '%1$s'))", repository), "profile")
Sys.setenv(
  R_PROFILE_USER = normalizePath("profile"), R_CRAN_WEB = repository, R_CRAN_SRC = repository,
  `_R_CHECK_CRAN_INCOMING_REMOTE_` = "false", `_R_CHECK_SYSTEM_CLOCK_` = "false",
  `_R_CHECK_TESTS_NLINES_` = "0"
)

r <- function(...) system2(file.path(R.home("bin"), "R"), c("CMD", ...))
if (r("build", shQuote(package)) != 0) stop("R CMD build failed.")
status <- r("check", "--as-cran", "--no-manual", Sys.glob("*.tar.gz"))
for (log in Sys.glob("*.Rcheck/tests/testthat.Rout")) {
  writeLines(utils::tail(grep("^\\[ FAIL", readLines(log), value = TRUE), 1))
}
verdict <- grep("^Status: ", readLines(Sys.glob("*.Rcheck/00check.log")), value = TRUE)
if (status != 0 || length(verdict) != 1 || grepl("ERROR|WARNING", verdict)) stop("R CMD check failed.")
