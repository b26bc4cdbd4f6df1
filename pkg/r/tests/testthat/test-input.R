reference <- pearson(x)$edges

test_that("genes are rows, and scores are R's own correlations", {
  expect_equal(nrow(reference), choose(30, 2))
  expect_equal(reference$score * reference$sign, cor(t(x))[cbind(reference$source, reference$target)])
})

test_that("data frames and tibbles give the matrix's edges", {
  needs("tibble")
  expect_identical(pearson(as.data.frame(x))$edges, reference)
  expect_identical(pearson(tibble::as_tibble(x, rownames = "gene"))$edges, reference)
  table <- data.frame(x, id = factor(rownames(x)), Length = 1:30, note = "some", row.names = NULL)
  shuffled <- pearson(table[30:1, ])
  expect_identical(shuffled$edges, reference)
  expect_match(shuffled$summary, "annotations, not samples: Length, note")
})

test_that("a sample held as text is refused, not dropped", {
  table <- as.data.frame(x)
  table[3, 5] <- "high"
  expect_input_error(pearson(table), "row 3, column S005: 'high' is not a number")
  expect_input_error(pearson(as.data.frame(unname(x))), "no gene ids")
})

test_that("numbers are ids, never positions", {
  ids <- 100000 * (30:1)
  found <- pearson(data.frame(entrez = ids, x, row.names = NULL), regulators = 100000)
  expect_identical(found$regulators, "100000")
  expect_identical(sort(found$genes), sort(sprintf("%d", ids)))
  expect_identical(pearson(x, regulators = factor("G07"))$regulators, "G07")
  expect_input_error(pearson(x, regulators = rownames(x) == "G07"), "must hold names or ids")
})

test_that("NA is a gap in doubles, integers and sparse matrices", {
  counts <- pmax(round(3 * (x - rowMeans(x))), 0)
  counts[1, 1:5] <- NA
  edges <- pearson(counts, transform = "none")$edges
  expected <- cor(t(counts), use = "pairwise.complete.obs")
  expect_equal(edges$score * edges$sign, expected[cbind(edges$source, edges$target)])
  expect_identical(pearson(Matrix::Matrix(counts, sparse = TRUE), transform = "none")$edges, edges)
  storage.mode(counts) <- "integer"
  expect_identical(pearson(counts, transform = "none")$edges, edges)
})

test_that("ids survive whatever they hold", {
  ids <- c("NF-\u03baB", iconv("g\u00e8ne", "UTF-8", "latin1"), "NA", "007", "a b")
  rownames(x)[1:5] <- ids
  found <- pearson(x)
  expect_setequal(c(found$edges$source, found$edges$target), rownames(x))
  expect_identical(pearson(x, regulators = ids[1])$regulators, ids[1])
})

test_that("Bioconductor's column data become the sample sheet", {
  needs("SummarizedExperiment")
  needs("Biobase")
  adjusted <- pearson(x, samples = made$samples, adjust = "batch")$edges
  expect_false(identical(adjusted, reference))
  experiment <- SummarizedExperiment::SummarizedExperiment(list(log = x), colData = made$samples)
  expect_identical(pearson(experiment, adjust = "batch")$edges, adjusted)
  set <- Biobase::ExpressionSet(x, Biobase::AnnotatedDataFrame(made$samples))
  expect_identical(pearson(set, adjust = "batch")$edges, adjusted)
  expect_identical(pearson(Biobase::ExpressionSet(x))$edges, reference)
  sheet <- SummarizedExperiment::colData(experiment)
  expect_identical(pearson(x, samples = sheet, adjust = "batch")$edges, adjusted)
})

test_that("a sheet is matched by id", {
  sheet <- data.frame(sample = colnames(x), batch = factor(made$samples$batch))[120:1, ]
  expect_identical(
    pearson(x, samples = sheet, adjust = "batch")$edges,
    pearson(x, samples = made$samples, adjust = "batch")$edges
  )
})

test_that("files are read, as genes x samples", {
  folder <- save_result(made, withr::local_tempdir())
  path <- file.path(folder, "expression.tsv")
  expect_equal(read_expression(path), x)
  expect_equal(pearson(path)$edges, reference)
  expect_identical(pearson(x, regulators = file.path(folder, "regulators.txt"))$regulators, made$regulators)
})

test_that("bad input is a condition with Python's message", {
  expect_input_error(dbomm(x, fdr = 2), "^fdr= must be a number above 0 and at most 1, not 2\\.$")
  expect_input_error(dbomm(x, threads = 1.5), "threads= must be a whole number")
  expect_input_error(dbomm(x, paper = NA), "paper must be one value, and not NA")
  expect_input_error(dbomm(x[c(1, 1:9), ]), "G01")
  expect_input_error(dbomm(x[1, ]), "genes in rows")
  expect_input_error(baseline(x), "measure is missing")
  expect_input_error(cut(net, frd = 0.1), "no argument frd")
})

test_that("reading options work on R's own objects, and messages name them as R does", {
  expect_identical(pearson(t(x), genes_in = "columns")$edges, reference)
  expect_identical(pearson(x[c(1, 1:30), ], duplicates = "mean")$edges, reference)
  table <- data.frame(symbol = "same", probe = rownames(x), x, row.names = NULL)
  expect_identical(pearson(table, id_column = "probe")$edges, reference)
  expect_input_error(regnet(x, paper = TRUE, rounds = 2), "Give rounds= or paper=TRUE, not both")
})

test_that("annotations are told from samples by their values, or by name", {
  table <- data.frame(x, stat = seq(-3, 3, length.out = 30), place = 1e6 * (1:30))
  expect_identical(pearson(table)$edges, reference)
  expect_identical(pearson(as.matrix(table), drop_columns = c("stat", "place"))$edges, reference)
  expect_identical(pearson(table, columns = "S*")$edges, reference)
})

test_that("symbols come from a named vector, a table, a file's column or row data", {
  symbols <- stats::setNames(sub("G", "Sym", rownames(x)), rownames(x))
  expected <- unname(symbols[reference$source])
  expect_identical(pearson(x, names = symbols)$edges$source_name, expected)
  expect_identical(pearson(x, names = data.frame(symbol = symbols))$edges$source_name, expected)
  path <- withr::local_tempfile()
  utils::write.csv(data.frame(gene_name = symbols, x), path)
  expect_identical(pearson(read_expression(path), regulators = "Sym07")$regulators, "G07")
  needs("SummarizedExperiment")
  experiment <- SummarizedExperiment::SummarizedExperiment(list(x), rowData = data.frame(Symbol = symbols))
  expect_identical(pearson(experiment)$edges$source_name, expected)
})
