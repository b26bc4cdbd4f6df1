twins <- c(
  infer = "infer", regnet = "regnet", dbomm = "dbomm", baseline = "baseline", evaluate = "evaluate",
  modules = "modules", enrich = "enrich", promoters = "promoters", read_expression = "read_expression",
  activity = "activity", drivers = "drivers", add_regulons = "add_regulons",
  compare_networks = "compare", simulate_expression = "simulate", load_network = "load",
  cut.localgrn_network = "Network.cut", plot.localgrn_network = "Network.plot", explain = "Network.explain",
  edge_conditions = "Network.conditions", model_tree = "Network.tree", write_report = "Network.report",
  score_matrix = "Network.score_matrix", export_network = "export", save_network = "Network.save",
  rewiring = "rewiring", rewired_regulators = "Network.rewired_regulators", assign_samples = "Network.assign",
  sample_groupings = "Network.groupings", example_study = "example"
)

python <- reticulate::py_run_string(local = TRUE, "
def defaults(name):
    import inspect, operator, localgrn
    parameters = inspect.signature(operator.attrgetter(name)(localgrn)).parameters.values()
    return {p.name: 'required' if p.default is p.empty else p.default
            for p in parameters if p.kind is not p.VAR_KEYWORD}

def public():
    import inspect, localgrn
    methods = inspect.getmembers(localgrn.Network, inspect.isfunction)
    return [*localgrn.__all__, *(f'Network.{name}' for name, _ in methods if not name.startswith('_'))]
")

test_that("arguments, their order and their defaults are Python's", {
  for (name in names(twins)) {
    ours <- as.list(formals(get(name, asNamespace("localgrn"))))
    ours <- lapply(ours[names(ours) != "..."], function(value) if (is.symbol(value)) "required" else value)
    if (startsWith(twins[[name]], "Network.")) names(ours)[1] <- "self"
    expect_equal(ours, python$defaults(twins[[name]]), label = name)
  }
})

test_that("every Python verb has an R twin", {
  others <- c("InputError", "__version__", "Network", "Network.to_networkx", "Network.export")
  expect_setequal(setdiff(python$public(), others), twins)
})

test_that("no export masks base R or igraph", {
  needs("igraph")
  taken <- unlist(lapply(c("base", "stats", "utils", "graphics", "methods", "igraph"), getNamespaceExports))
  expect_identical(intersect(getNamespaceExports("localgrn"), taken), character())
})
