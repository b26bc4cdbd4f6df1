test_that("results survive saveRDS, and Python starts only when it is needed", {
  path <- withr::local_tempfile()
  why <- explain(net, net$edges$source[1], net$edges$target[1])
  saveRDS(list(net = net, why = why), path)
  in_new_r(
    sprintf("path <- %s", deparse(path)),
    "old <- readRDS(path)",
    "print(old); summary(old$net)",
    "started <- reticulate::py_available()",
    "saveRDS(list(started, cut(old$net, per_gene = 2)$edges, predict(old$why, 8:9)), path)"
  )
  expect_identical(readRDS(path), list(FALSE, cut(net, per_gene = 2)$edges, predict(why, 8:9)))
})

test_that("plain reticulate works, and runs R baselines without rpy2", {
  needs("GeneNet")
  said <- in_new_r(
    "lg <- reticulate::import('localgrn')",
    "x <- reticulate::import('localgrn', convert = FALSE)$simulate(30L, 120L, conditional = 0.4)$expression",
    "net <- lg$baseline(x, 'genenet', threads = 2, progress = FALSE)",
    "cat(net$info$n_edges, reticulate::py_eval(\"'rpy2' in __import__('sys').modules\"))"
  )
  expect_identical(said, paste(nrow(baseline(x, "genenet", progress = FALSE)$edges), FALSE))
})

test_that("an interrupt stops a run, and the session goes on", {
  needs("processx")
  skip_on_os("windows")
  script <- r_script(
    "x <- simulate_expression(1000, 100)$expression",
    "invisible(regnet(x[1:20, ], rounds = 2, progress = FALSE))",
    "said <- tryCatch(regnet(x, rounds = 2000), interrupt = function(condition) 'stopped')",
    "cat(said, length(dbomm(x[1:30, ], progress = FALSE)$genes))"
  )
  env <- c("current", R_TESTS = "")
  child <- processx::process$new(rscript, script, stdout = "|", stderr = "|", env = env)
  withr::defer(child$kill())
  while (child$is_alive() && !any(startsWith(child$read_error_lines(), "Read 1,000"))) child$poll_io(1000)
  Sys.sleep(0.5)
  child$interrupt()
  expect_identical(child$read_all_output(), "stopped 30")
})

test_that("a missing or different Python package is named, with the cure", {
  module <- reticulate::import("localgrn")
  expect_input_error(check_module(module, "9.9"), "needs the Python package localgrn 9.9.*has localgrn 0")
  folder <- withr::local_tempdir()
  system2(reticulate::py_exe(), c("-m", "venv", "--without-pip", shQuote(folder)))
  said <- in_new_r(
    "cat(tryCatch(simulate_expression(), localgrn_input_error = conditionMessage))",
    env = c(RETICULATE_PYTHON = reticulate::virtualenv_python(folder), PYTHONPATH = "")
  )
  expect_match(said, "cannot import localgrn.*install_localgrn\\(python = ")
})

test_that("the Python package is never asked for by its bare name", {
  expect_input_error(install_localgrn(source = "localgrn"), "not a clone")
  folder <- file.path(withr::local_tempdir(), "my #1")
  dir.create(folder)
  file.create(file.path(folder, "pyproject.toml"))
  expect_match(as_requirement(folder, "dask"), "^localgrn\\[dask\\] @ file:///.*/my%20%231$")
  declared <- grep("localgrn", reticulate::py_require()$packages, value = TRUE)
  expect_identical(declared, as_requirement(included_source()))
  version <- readLines(file.path(included_source(), "pkg", "localgrn", "core", "version.py"))
  expect_match(version, format(utils::packageVersion("localgrn")), fixed = TRUE, all = FALSE)
})
