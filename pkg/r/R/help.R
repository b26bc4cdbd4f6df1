# What the help pages of verbs.R say of R alone: the form of each result, and examples.

#' @name modules
#' @return A list with a `table` of modules, largest first; the `genes` with their modules and degrees; the
#'   same by degree as `hubs`; `membership`, a named vector; `eigengenes`, a modules x samples matrix; and
#'   `traits`, each module against each column of the sample sheet. `plot()` draws the heat map, and
#'   `plot(x, traits = TRUE)` the traits.
#' @examples
#' modules(dbomm(simulate_expression(30, 100)$expression, progress = FALSE))
NULL

#' @name activity
#' @return A regulators x samples matrix. Its attribute `notes` says what was matched and done.
#' @examples
#' made <- simulate_expression(60, 100)
#' activity(made$expression, made$truth)[1:3, 1:4]
NULL

#' @name add_regulons
#' @return A Seurat object gains the assay `key`, with a row for each regulator, and the tables in
#'   `Misc(x[[key]], "localgrn")`. A `SingleCellExperiment` gains `altExp(x, key)`, and the tables in
#'   `metadata(x)[[key]]`. Any other input gives a list of `activity` and those tables: `regulons`, the
#'   network's `edges` and, with `by`, each group's most `specific` regulons.
#' @examples
#' made <- simulate_expression(60, 200, counts = "sparse")
#' add_regulons(made$expression, made$truth, by = "treatment", samples = made$samples)
NULL

#' @name drivers
#' @return A data frame, strongest first, of `regulator`, `value`, `effect`, `q_value` and more. `plot()`
#'   draws the heat map, and the attribute `notes` says what was done.
#' @examples
#' made <- simulate_expression(60, 100)
#' made$samples$level <- made$expression[made$truth$regulator[1], ]
#' head(drivers(made$expression, made$truth, by = "level", samples = made$samples))
NULL

#' @name enrich
#' @return A data frame with a row for each group and term. Its attribute `notes` says what was tested.
#' @examples
#' made <- simulate_expression(60, 100)
#' net <- dbomm(made$expression, progress = FALSE)
#' enrich(net, gene_sets = split(made$truth$target, made$truth$regulator))
NULL

#' @name promoters
#' @return A list with a `table` of places and sequences, and `notes`.
#' @examples
#' made <- simulate_expression(30, 100)
#' net <- dbomm(made$expression, regulators = made$regulators, progress = FALSE)
#' genome <- tempfile()
#' gff <- tempfile()
#' writeLines(c(">chr", strrep("ACGGT", 700)), genome)
#' starts <- 100 * seq_along(net$genes)
#' writeLines(sprintf("chr\t.\tgene\t%d\t%d\t.\t+\t.\tID=%s", starts, starts + 50, net$genes), gff)
#' promoters(net, genome, gff, length = 20)
NULL

#' @name explain
#' @return A list with the pair's `pattern`, `context`, `context_q_value`, `score` and `q_value`;
#'   `contexts`, a row for each group of samples; `membership`, each sample's context (0 for a gap); the two
#'   genes' `values`; and the `conditions` that mark a context. It has [plot()][plot.localgrn_result] and
#'   [predict()][predict.localgrn_tree] methods.
#' @examples
#' made <- simulate_expression(30, 200, conditional = 0.5)
#' net <- dbomm(made$expression, samples = made$samples, progress = FALSE)
#' why <- explain(net, net$edges$source[1], net$edges$target[1])
#' why
#' table(why$membership, made$samples$treatment)
NULL

#' @name edge_conditions
#' @return A data frame with a row for each value and edge.
#' @examples
#' made <- simulate_expression(30, 200, conditional = 0.5)
#' head(edge_conditions(dbomm(made$expression, samples = made$samples, progress = FALSE)))
NULL

#' @name rewiring
#' @return A [network][localgrn_network] of the rewired pairs, with each group's r, slope and size.
#' @examples
#' made <- simulate_expression(30, 200, conditional = 0.3)
#' net <- rewiring(made$expression, by = "treatment", samples = made$samples, progress = FALSE)
#' head(net$edges)
#' rewired_regulators(net)
NULL

#' @name assign_samples
#' @return A data frame: each sample with its context's number, rule and sign.
#' @examples
#' made <- simulate_expression(30, 300, conditional = 0.3)
#' net <- infer(made$expression[, 1:200], samples = made$samples, progress = FALSE)
#' sample_groupings(net)[1:6]
#' edge <- cut(net, pattern = "local")$edges[1, ]
#' head(assign_samples(net, edge$source, edge$target, made$expression[, 201:300], made$samples))
NULL

#' @name model_tree
#' @return A list with the `target`, its `relative_error` and the `root`. It has
#'   [plot()][plot.localgrn_tree] and [predict()][predict.localgrn_tree] methods.
#' @examples
#' net <- regnet(simulate_expression(30, 100)$expression, progress = FALSE)
#' model_tree(net, net$edges$target[1])
NULL

#' @name read_expression
#' @return A genes x samples matrix, sparse if the file is. What the file says about its samples is in the
#'   attribute `samples`, which the methods take as the sample sheet.
#' @examples
#' path <- tempfile(fileext = ".csv")
#' writeLines(c("gene,a,b,c", "lexA,1,2,3", "recA,4,NA,6"), path)
#' read_expression(path)
NULL

#' @name simulate_expression
#' @return A list of `expression` (genes x samples), `truth`, `samples` and `regulators`.
#' @examples
#' made <- simulate_expression(30, 100, conditional = 0.3)
#' head(made$truth)
NULL

#' @name evaluate
#' @return A list with `average_precision`, `chance`, `auroc`, `precision`, `recall` and more, and the
#'   precision-recall `curve`. It has `as.data.frame()` and `plot()` methods.
#' @examples
#' made <- simulate_expression(30, 100)
#' evaluate(dbomm(made$expression, progress = FALSE), made$truth)
NULL

#' @name compare_networks
#' @return A list whose `table` has a row for each network. It has `as.data.frame()` and `plot()` methods.
#' @examples
#' made <- simulate_expression(30, 100)
#' net <- dbomm(made$expression, progress = FALSE)
#' pearson <- baseline(made$expression, "pearson", progress = FALSE)
#' as.data.frame(compare_networks(list(dbomm = net, pearson = pearson), made$truth))[1:4]
NULL

#' @name load_network
#' @return A [localgrn_network].
#' @examples
#' net <- dbomm(simulate_expression(30, 100)$expression, progress = FALSE)
#' identical(load_network(save_network(net, tempfile()))$edges, net$edges)
NULL

#' @name infer
#' @return A [localgrn_network]. With `by`, a named list of them; `as.data.frame()` compares their edges.
#' @examples
#' made <- simulate_expression(30, 100)
#' net <- infer(made$expression, regulators = made$regulators)
#' head(net$edges)
NULL

#' @name regnet
#' @return A [localgrn_network].
#' @examples
#' regnet(simulate_expression(30, 100)$expression, progress = FALSE)
NULL

#' @name dbomm
#' @return A [localgrn_network].
#' @examples
#' dbomm(simulate_expression(30, 100)$expression, progress = FALSE)
NULL

#' @name baseline
#' @return A [localgrn_network].
#' @examples
#' baseline(simulate_expression(30, 100)$expression, "spearman", progress = FALSE)
NULL

#' @name cut.localgrn_network
#' @return A [localgrn_network].
#' @examples
#' net <- dbomm(simulate_expression(30, 100)$expression, progress = FALSE)
#' cut(net, per_gene = 2)
NULL

#' @name plot.localgrn_network
#' @return `x`, invisibly.
#' @examples
#' plot(dbomm(simulate_expression(30, 100)$expression, progress = FALSE))
NULL

#' @name plot.localgrn_tree
#' @return `x`, invisibly.
NULL

#' @name example_study
#' @examples
#' \dontrun{
#' study <- example_study("leukaemia")
#' infer(study$expression, regulators = study$regulators, samples = study$samples)
#' }
NULL
