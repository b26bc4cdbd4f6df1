# Seconds for every verb from a warm R session, on a folder of inputs. commands.py runs this.
library(localgrn)
setwd(commandArgs(trailingOnly = TRUE)[1])

x <- suppressMessages(read_expression("expression.tsv"))
run <- function(method, ...) method(x, ..., regulators = "regulators.txt", samples = "samples.tsv", progress = FALSE)
course <- suppressMessages(read_expression("course/expression.tsv"))
cells <- SingleCellExperiment::SingleCellExperiment(list(log = x))
net <- load_network("net")
calls <- alist(
  infer = run(infer),
  regnet = run(regnet),
  dbomm = run(dbomm),
  baseline = run(baseline, "spearman"),
  rewiring = run(rewiring, by = "treatment"),
  `infer--prior` = run(infer, prior = "truth.tsv"),
  `infer--by` = run(infer, by = "treatment"),
  `infer--time` = infer(
    course,
    regulators = "course/regulators.txt", samples = "course/samples.tsv", time = "time", progress = FALSE
  ),
  `rewired-regulators` = rewired_regulators("rewired"),
  activity = activity(x, "truth.tsv"),
  drivers = drivers(x, "truth.tsv", samples = "samples.tsv", by = "treatment"),
  `add-regulons` = add_regulons(cells, "truth.tsv"),
  cut = cut(net, per_gene = 10),
  export = export_network(net, "x.graphml", force = TRUE),
  explain = explain(net, net$edges$source[1], net$edges$target[1]),
  conditions = edge_conditions(net),
  groupings = sample_groupings(net),
  assign = assign_samples(net, net$edges$source[1], net$edges$target[1], x),
  report = write_report(net, "x.html", force = TRUE),
  modules = modules(net),
  enrich = enrich(net, gene_sets = "sets.gmt"),
  promoters = promoters(net, "genome.fa", "genome.gff3"),
  evaluate = evaluate(net, "truth.tsv"),
  simulate = simulate_expression(nrow(x), ncol(x))
)
for (name in names(calls)) {
  seconds <- system.time(eval(calls[[name]]))[["elapsed"]]
  seconds <- min(seconds, system.time(eval(calls[[name]]))[["elapsed"]])
  cat(name, sprintf("%.2f", seconds), "\n")
}
