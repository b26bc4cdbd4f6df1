test_that("R and Python give identical edges", {
  folder <- withr::local_tempdir()
  writeBin(c(x), file.path(folder, "values"))
  writeLines(rownames(x), file.path(folder, "genes"))
  code <- "
import sys, pathlib, numpy, pandas, localgrn
folder = pathlib.Path(sys.argv[1])
genes = (folder / 'genes').read_text().split()
x = pandas.DataFrame(numpy.fromfile(folder / 'values').reshape(-1, len(genes)), columns=genes)
for method in ('infer', 'regnet', 'dbomm'):
    getattr(localgrn, method)(x, threads=1, progress=False).save(folder / method)
assert localgrn.load(folder / 'from_r').edges.equals(localgrn.load(folder / 'dbomm').edges)
"
  save_network(dbomm(x, progress = FALSE), file.path(folder, "from_r"))
  expect_identical(system2(reticulate::py_exe(), shQuote(c("-c", code, folder))), 0L)
  for (method in c("infer", "regnet", "dbomm")) {
    ours <- get(method)(x, threads = 2, progress = FALSE)$edges
    expect_gt(nrow(ours), 20)
    expect_identical(ours, load_network(file.path(folder, method))$edges)
    written <- utils::read.delim(file.path(folder, method, "edges.tsv"))
    expect_equal(ours[1:5], written[1:5], tolerance = 1e-4)
  }
})

test_that("only the arguments that were given reach Python", {
  expect_null(regnet(x, paper = TRUE, progress = FALSE)$info$parameters$per_gene)
  expect_identical(regnet(x, paper = TRUE, per_gene = 50, progress = FALSE)$info$parameters$per_gene, 50)
  expect_null(dbomm(x, per_gene = NULL, progress = FALSE)$info$parameters$per_gene)
  wrapper <- function(x, rate, ...) dbomm(x, fdr = rate, ...)
  expect_identical(wrapper(x, progress = FALSE)$info$parameters$fdr, 0.05)
})

test_that("progress comes as messages", {
  expect_match(paste(capture_messages(dbomm(x)), collapse = ""), "30 genes")
  expect_silent(dbomm(x, progress = FALSE))
  expect_match(tryCatch(dbomm(x), message = conditionMessage), "30 genes")
})

test_that("R baselines run in this session and leave its random numbers alone", {
  needs("GeneNet")
  needs("mclust")
  withr::local_seed(1)
  before <- .Random.seed
  edges <- baseline(x, "genenet", keep_all = TRUE, progress = FALSE)$edges
  expected <- GeneNet::ggm.estimate.pcor(t(x), verbose = FALSE)
  expect_equal(edges$score * edges$sign, unclass(expected)[cbind(edges$source, edges$target)])
  strongest <- baseline(planted$x[1:3, ], "mclust", max_components = 2, progress = FALSE)$edges[1, ]
  expect_identical(c(strongest$source, strongest$target), c("A", "B"))
  expect_identical(.Random.seed, before)
  expect_false(reticulate::py_eval("'rpy2' in __import__('sys').modules"))
})

test_that("times and series give directions and lags", {
  made <- simulate_expression(20, 120, time_points = 12)
  sheet <- data.frame(minutes = made$samples$time, flask = made$samples$series)
  rownames(sheet) <- rownames(made$samples)
  edges <- infer(made$expression, samples = sheet, time = "minutes", series = "flask", progress = FALSE)$edges
  expect_gt(nrow(edges), 10)
  expect_gt(mean(paste(edges$source, edges$target) %in% paste(made$truth$regulator, made$truth$target)), 0.7)
  expect_identical(stats::median(edges$lag), 15)
  expect_null(infer(made$expression, samples = sheet, time = "none", progress = FALSE)$edges$lag)
})
