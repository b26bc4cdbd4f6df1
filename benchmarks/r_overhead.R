# How much longer a method takes from R than from Python, on ecoli_precise with its regulators.
# Usage, with the R package installed: Rscript benchmarks/r_overhead.R DATA [METHOD ...]
# Each side is timed from a matrix in memory to a table of edges, in turn, and its best time counts.
library(localgrn)

arguments <- commandArgs(trailingOnly = TRUE)
folder <- file.path(arguments[1], "ecoli_precise")
methods <- if (length(arguments) > 1) arguments[-1] else c("dbomm", "regnet", "infer")
repeats <- as.integer(Sys.getenv("REPEATS", "3"))
expression <- Sys.glob(file.path(folder, "expression.tsv*"))
regulators <- file.path(folder, "regulators.txt")

python_side <- "
import sys, time, localgrn as lg
method, x = getattr(lg, sys.argv[1]), lg.read_expression(sys.argv[2])
method(x.iloc[:, :40], progress=False).edges
start = time.perf_counter()
edges = method(x, regulators=sys.argv[3], progress=False).edges
print(time.perf_counter() - start, len(edges), edges['score'].sum(), sep='\\n')
"

x <- suppressMessages(read_expression(expression))
cat("| Method | Edges | Python (s) | R (s) | R / Python | Busy cores in R |\n", strrep("| --- ", 6), "|\n", sep = "")
for (name in methods) {
  method <- match.fun(name)
  method(x[1:40, ], progress = FALSE)
  runs <- replicate(repeats, {
    command <- shQuote(c("-c", python_side, name, expression, regulators))
    python <- as.numeric(system2(reticulate::py_exe(), command, stdout = TRUE))
    time <- system.time(edges <- method(x, regulators = regulators, progress = FALSE)$edges)
    stopifnot(nrow(edges) == python[2], isTRUE(all.equal(sum(edges$score), python[3])))
    c(edges = nrow(edges), python = python[1], r = time[["elapsed"]], cpu = sum(time[1:2]))
  })
  best <- apply(runs, 1, min)
  cat(sprintf(
    "| %s | %d | %.2f | %.2f | %.2f | %.1f |\n",
    name, best[["edges"]], best[["python"]], best[["r"]], best[["r"]] / best[["python"]], best[["cpu"]] / best[["r"]]
  ))
}
