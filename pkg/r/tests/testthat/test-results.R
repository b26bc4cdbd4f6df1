test_that("a network prints, summarises and converts", {
  needs("igraph")
  edges <- as.data.frame(net)
  expect_identical(names(edges)[1:5], c("source", "target", "score", "q_value", "sign"))
  expect_output(print(net), edges$source[1])
  expect_identical(summary(net)$hubs[[1]], max(table(c(edges$source, edges$target))))
  expect_output(print(summary(net)), "most edges")
  graph <- igraph::as.igraph(net)
  expect_false(igraph::is_directed(graph))
  expect_identical(igraph::E(graph)$score, edges$score)
  expect_identical(igraph::as_edgelist(graph), unname(as.matrix(edges[1:2])))
})

test_that("the weight matrix has regulators in rows", {
  found <- pearson(x, regulators = made$regulators)
  expected <- abs(cor(t(x))) - diag(30)
  expect_equal(as.matrix(found), expected[made$regulators, ])
  expect_identical(sum(is.na(score_matrix(found))), length(made$regulators))
  expect_identical(candidates(found), found$edges)
})

test_that("cuts use the stored scores, and may leave nothing", {
  needs("igraph")
  expect_identical(cut(net, min_score = net$edges$score[5])$edges, net$edges[1:5, ])
  empty <- cut(net, min_score = 1e9)
  expect_identical(empty$edges, net$edges[0, ])
  expect_equal(igraph::ecount(as_igraph(empty)), 0)
  expect_output(print(summary(empty)), "30 genes")
  withr::with_pdf(NULL, expect_input_error(plot(empty), "no edges"))
})

test_that("an explanation finds the planted condition", {
  found <- dbomm(switched$x, samples = switched$sheet, progress = FALSE)
  why <- explain(found, "A", "B")
  expect_identical(why$pattern, "local")
  expect_identical(names(why$membership), colnames(switched$x))
  holds <- why$contexts$sign[why$membership] == 1
  expect_gt(mean(holds == (switched$sheet$drug == "yes")), 0.95)
  expect_output(print(why), "drug")
  expect_equal(predict(why, c(new = 6), given = "A"), c(new = 12), tolerance = 0.05)
  expect_true("yes" %in% edge_conditions(found)$value)
  expect_input_error(explain(found, "x", "B"), "no gene x")
  needs("dplyr")
  expect_identical(dplyr::explain(found, "A", "B")$contexts, why$contexts)
})

test_that("groups are compared, described and assigned", {
  rewired <- rewiring(switched$x, by = "drug", samples = switched$sheet, progress = FALSE)
  expect_identical(rewired$edges[1, c("source", "target", "change")], data.frame(
    source = "A", target = "B", change = "gained"
  ))
  expect_setequal(rewired_regulators(rewired)$regulator[1:2], c("A", "B"))
  found <- dbomm(switched$x, samples = switched$sheet, progress = FALSE)
  expect_match(sample_groupings(found)$grouping[1], "^drug = ")
  placed <- assign_samples(found, "A", "B", switched$x, samples = switched$sheet)
  expect_identical(placed$rule, paste("in drug =", switched$sheet$drug))
  treated <- dbomm(switched$x, samples = switched$sheet, where = "drug=yes", progress = FALSE)
  expect_equal(treated$info$n_samples, sum(switched$sheet$drug == "yes"))
  expect_input_error(explain(found, "A", "B", colour_by = "absent"), "colour_by")
})

test_that("a sample that is left out is a warning", {
  x <- simulate_expression(60, 60)$expression
  x[, 1] <- 0
  expect_warning(left <- dbomm(x, progress = FALSE), "Left out 1 sample: S01")
  expect_named(left$info$samples_left_out, "S01")
  expect_equal(dbomm(x, keep_samples = "S01", progress = FALSE)$info$n_samples, 60)
})

test_that("a tree predicts its gene", {
  tree <- model_tree(regnet(planted$x, progress = FALSE), "B")
  expect_output(print(tree), "IF A")
  predicted <- predict(tree, planted$x)
  expect_named(predicted, colnames(planted$x))
  expect_gt(cor(predicted, planted$x["B", ]), 0.95)
})

test_that("evaluation takes networks, edge lists and weight matrices", {
  edges <- data.frame(from = factor(c("a", "a", "b")), to = c("b", "c", "c"), weight = 3:1)
  truth <- data.frame(regulator = c("a", "b"), target = c("b", "c"))
  expect_equal(evaluate(edges, truth)$average_precision, (1 + 2 / 3) / 2)
  weights <- matrix(c(0, 0, 0, 3, 0, 0, 2, 1, 0), 3, dimnames = list(letters[1:3], letters[1:3]))
  expect_equal(as.data.frame(evaluate(weights, truth))$average_precision, (1 + 2 / 3) / 2)
  table <- as.data.frame(compare_networks(list(one = net, other = pearson(x)), made$truth))
  expect_identical(table$name, c("one", "other"))
  expect_identical(table$auroc[1], evaluate(net, made$truth)$auroc)
})

test_that("modules are enriched for their own genes", {
  found <- modules(net)
  first <- names(which(found$membership == 1))
  expect_length(first, found$table$genes[1])
  terms <- enrich(net, gene_sets = list(own = first), groups = found)
  expect_equal(terms$p_value[1], 1 / choose(30, length(first)))
  annotations <- data.frame(gene = first, term = "own")
  expect_identical(enrich(net, annotations, groups = list(mine = first))$p_value, terms$p_value[1])
})

test_that("promoters are the bases before each target", {
  folder <- withr::local_tempdir()
  files <- file.path(folder, c("genome.fa", "genes.gff"))
  genome <- withr::with_seed(1, paste(sample(c("A", "C", "G", "T"), 3500, TRUE), collapse = ""))
  starts <- stats::setNames(100 * 1:30, rownames(x))
  writeLines(c(">chr", genome), files[1])
  writeLines(sprintf("chr\t.\tgene\t%d\t%d\t.\t+\t.\tID=%s", starts, starts + 50, names(starts)), files[2])
  found <- promoters(net, files[1], files[2], regulators = net$edges$source[1], length = 20, min_operons = 1)
  at <- starts[found$table$targets]
  expect_identical(found$table$sequence, unname(substring(genome, at - 20, at - 1)))
  save_result(found, folder)
  expect_contains(readLines(Sys.glob(file.path(folder, "*.fasta"))), found$table$sequence)
})

test_that("even force does not replace the result that a network came from", {
  save_network(net, folder <- withr::local_tempfile())
  loaded <- load_network(folder)
  expect_input_error(save_network(cut(loaded, top = 1), folder, force = TRUE), "an input is never replaced")
  expect_input_error(export_network(net, file.path(folder, "edges.tsv"), force = TRUE), "saved result")
  save_network(cut(net, top = 1), folder, force = TRUE)
  expect_identical(nrow(load_network(folder)$edges), 1L)
})

test_that("files are replaced only by force", {
  path <- withr::local_tempfile(fileext = ".sif")
  export_network(net, path)
  expect_input_error(export_network(net, path), "force")
  export_network(cut(net, min_score = net$edges$score[2]), path, force = TRUE)
  expect_length(readLines(path), 2)
  page <- write_report(net, withr::local_tempfile(fileext = ".html"))
  expect_match(paste(readLines(page, warn = FALSE), collapse = ""), net$edges$source[1])
})

test_that("plots draw on the current device", {
  gene <- net$edges$target[1]
  results <- list(
    net, explain(net, net$edges$source[1], gene), model_tree(net, gene), modules(net),
    evaluate(net, made$truth)
  )
  for (result in results) {
    path <- withr::local_tempfile(fileext = ".png")
    withr::with_png(path, plot(result))
    expect_gt(mean(png::readPNG(path) < 0.9), 0.005)
  }
})

test_that("infer lists direct edges, and cut filters them", {
  made <- simulate_expression(40, 120, seed = 3)
  net <- infer(made$expression, NULL, made$regulators, progress = FALSE)
  every <- infer(made$expression, regulators = made$regulators, direct = FALSE, progress = FALSE)
  expect_lt(nrow(net$edges), nrow(every$edges))
  expect_equal(cut(net, direct = FALSE)$edges, every$edges)
  expect_setequal(net$edges$direction, c("known", "guess"))
  gene <- net$edges$source[1]
  own <- net$edges[net$edges$source == gene | net$edges$target == gene, ]
  expect_equal(cut(net, genes = gene, top = 2)$edges$target, head(own$target, 2))
  expect_setequal(cut(net, sign = -1, pattern = c("global", "local"))$edges$sign, -1)
})

test_that("a filtered table of edges serves export, evaluate and modules", {
  made <- simulate_expression(30, 100)
  net <- dbomm(made$expression, progress = FALSE)
  negative <- subset(net$edges, sign < 0)
  written <- utils::read.delim(export_network(negative, tempfile(fileext = ".sif")), header = FALSE)
  expect_identical(written, data.frame(V1 = negative$source, V2 = "negative", V3 = negative$target))
  expect_false(evaluate(negative, made$truth)$directed)
  expect_identical(modules(net, edges = negative)$genes, modules(cut(net, sign = -1))$genes)
})

test_that("an example study says which file it lacks", {
  expect_input_error(example_study("ecoli", data = withr::local_tempdir()), "holds no log_tpm.csv")
})
