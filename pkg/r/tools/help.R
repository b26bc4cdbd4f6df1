# Writes NAMESPACE and the help pages of the package in the given folder. With --check, fails if they were stale.
arguments <- commandArgs(trailingOnly = TRUE)
checksums <- function() tools::md5sum(Sys.glob(file.path(arguments[1], c("NAMESPACE", "man/*"))))
before <- checksums()
roxygen2::roxygenise(arguments[1])
if ("--check" %in% arguments && !identical(checksums(), before)) {
  stop("The help pages were stale. Commit them as they are now.")
}
