# The R side of the R baselines. Only plain vectors come in, and a list of plain vectors goes out.
# Genes are numbered from 1 and their ids never enter R, so no package can change them.
# Every scorer takes `x` (samples x genes) and `regulators`, and returns columns of equal length.

package_status <- function(package) {
  tryCatch(
    {
      loadNamespace(package)
      list(version = utils::packageDescription(package)$Version)
    },
    error = function(e) list(error = conditionMessage(e))
  )
}

# reticulate writes the generator's inner state to .Random.seed when it returns, so that must be restored too.
restore_random_state <- function(state) {
  if (is.null(state)) {
    set.seed(NULL)
    rm(".Random.seed", envir = globalenv())
  } else {
    assign(".Random.seed", state, globalenv())
    sample.int(1, 0)
  }
}

run_baseline <- function(name, values, n_samples, regulators, seed, ...) {
  # The caller may be the user's own R session, whose random state is not ours to change.
  state <- get0(".Random.seed", globalenv(), inherits = FALSE)
  on.exit(restore_random_state(state))
  set.seed(seed, kind = "Mersenne-Twister", normal.kind = "Inversion", sample.kind = "Rejection")

  x <- matrix(as.numeric(values), nrow = n_samples)
  colnames(x) <- paste0("g", seq_len(ncol(x)))
  scorer <- get(paste0("score_", name), mode = "function")
  warnings <- character()
  keep_warning <- function(w) {
    warnings <<- union(warnings, conditionMessage(w))
    invokeRestart("muffleWarning")
  }
  tryCatch(
    {
      utils::capture.output(
        columns <- withCallingHandlers(
          suppressMessages(scorer(x, as.integer(regulators), ...)),
          warning = keep_warning
        )
      )
      c(lapply(columns, as.numeric), list(warnings = paste(warnings, collapse = "\n")))
    },
    error = function(e) list(error = conditionMessage(e))
  )
}

# Each regulator with every other gene. Undirected: a pair of regulators appears once.
candidate_pairs <- function(n_genes, regulators, directed) {
  source <- rep(regulators, each = n_genes)
  target <- rep(seq_len(n_genes), length(regulators))
  keep <- if (directed) source != target else source < target | !target %in% regulators
  cbind(source[keep], target[keep])
}

score_genenet <- function(x, regulators, probability) {
  partial <- GeneNet::ggm.estimate.pcor(x, verbose = FALSE)
  tests <- GeneNet::network.test.edges(partial, plot = FALSE, verbose = FALSE)
  tests <- tests[tests$node1 %in% regulators | tests$node2 %in% regulators, ]
  forward <- tests$node1 %in% regulators
  list(
    source = ifelse(forward, tests$node1, tests$node2), target = ifelse(forward, tests$node2, tests$node1),
    score = abs(tests$pcor), sign = sign(tests$pcor), q_value = tests$qval, passed = tests$prob > probability,
    partial_correlation = tests$pcor, probability = tests$prob
  )
}

# With no more samples than genes, simone's solver minimises b'Sb/2 + s'b where the regression has -s'b. That inverts
# every edge, and spoils the BIC. This is simone with the solver given -s; the loaded package is not changed.
simone_with_true_signs <- function() {
  package <- asNamespace("simone")
  mended <- new.env(parent = package)
  for (name in c("simone", "InferStructure", "InferEdges", "neighborhood.selection")) {
    mended[[name]] <- `environment<-`(package[[name]], mended)
  }
  mended$LassoConstraint <- function(gram, covariances, ...) package$LassoConstraint(gram, -covariances, ...)
  mended$simone
}

score_simone <- function(x, regulators, criterion, n_penalties, clustering) {
  control <- simone::setOptions(verbose = FALSE, n.penalties = n_penalties)
  path <- simone_with_true_signs()(x, clustering = clustering, control = control)
  pairs <- candidate_pairs(ncol(x), regulators, directed = FALSE)
  score <- signs <- numeric(nrow(pairs))
  for (step in order(path$penalties)) {
    precision <- path$networks[[step]][pairs]
    present <- precision != 0
    score[present] <- path$penalties[step]
    signs[present] <- -sign(precision[present])
  }
  best <- path$networks[[which.max(path[[criterion]])]][pairs]
  list(source = pairs[, 1], target = pairs[, 2], score = score, sign = signs, passed = best != 0)
}

score_g1dbn <- function(x, regulators, earlier, later, alpha1, alpha2, estimator) {
  # G1DBN finds its robust regressions only on the search path.
  if (estimator != "ls" && !"package:MASS" %in% search()) {
    attachNamespace("MASS")
    on.exit(detach("package:MASS"))
  }
  # G1DBN regresses rows 2..n of the targets on rows 1..n-1 of the predictors. Giving each role its own
  # columns pools several series, with no step from the end of one to the start of the next.
  past <- x[as.integer(earlier), regulators, drop = FALSE]
  future <- x[as.integer(later), , drop = FALSE]
  lagged <- cbind(rbind(past, 0), rbind(0, future))
  predictors <- seq_along(regulators)
  targets <- length(regulators) + seq_len(ncol(x))
  step1 <- G1DBN::DBNScoreStep1(lagged, estimator, predictors, targets)[[paste0("S1", estimator)]]
  parents <- max(rowSums(step1 < alpha1))
  if (parents > nrow(past) - 2) {
    stop("step 1 leaves a gene ", parents, " parents, too many for ", nrow(past), " time steps. Lower alpha1")
  }
  step2 <- G1DBN::DBNScoreStep2(step1, lagged, estimator, alpha1, predictors, targets)
  pairs <- candidate_pairs(ncol(x), regulators, directed = TRUE)
  cells <- cbind(pairs[, 2], match(pairs[, 1], regulators))
  first <- step1[cells]
  second <- step2[cells]
  list(
    source = pairs[, 1], target = pairs[, 2],
    score = ifelse(is.na(second), -first, -log10(pmax(second, .Machine$double.xmin))),
    sign = sign(stats::cov(future, past)[cells]), passed = !is.na(second) & second < alpha2,
    p_step1 = first, p_step2 = second
  )
}

score_mclust <- function(x, regulators, max_components, fewest_samples) {
  best_fit <- function(data, models) {
    bic <- mclust::mclustBIC(data, G = seq_len(max_components), modelNames = models, verbose = FALSE)
    if (all(is.na(bic))) c(NA, NA) else c(-max(bic, na.rm = TRUE), row(bic)[which.max(bic)])
  }
  marginal <- function(values) if (length(unique(values)) > 1) best_fit(values, c("E", "V"))[1] else NA
  whole <- apply(x, 2, function(values) if (anyNA(values)) NA else marginal(values))
  pairs <- candidate_pairs(ncol(x), regulators, directed = FALSE)
  fits <- apply(pairs, 1, function(pair) {
    # With gaps, all three terms are fitted to the samples that the pair shares.
    both <- x[stats::complete.cases(x[, pair]), pair, drop = FALSE]
    if (nrow(both) < fewest_samples) {
      return(rep(NA_real_, 5))
    }
    alone <- if (nrow(both) == nrow(x)) whole[pair] else apply(both, 2, marginal)
    if (anyNA(alone)) rep(NA_real_, 5) else c(alone, best_fit(both, "VVV"), stats::cov(both)[1, 2])
  })
  score <- fits[1, ] + fits[2, ] - fits[3, ]
  list(
    source = pairs[, 1], target = pairs[, 2], score = score, sign = sign(fits[5, ]), passed = score > 0,
    bic_joint = fits[3, ], components = fits[4, ]
  )
}

score_genie3 <- function(x, regulators, n_trees, tree_method, split_genes, min_weight, max_links) {
  weights <- GENIE3::GENIE3(
    t(x), colnames(x)[regulators],
    treeMethod = tree_method, K = split_genes, nTrees = n_trees, nCores = 1
  )
  pairs <- candidate_pairs(ncol(x), regulators, directed = TRUE)
  score <- weights[cbind(colnames(x)[pairs[, 1]], colnames(x)[pairs[, 2]])]
  covariance <- stats::cov(x[, regulators], x)[cbind(match(pairs[, 1], regulators), pairs[, 2])]
  list(
    source = pairs[, 1], target = pairs[, 2], score = score, sign = sign(covariance),
    passed = score > min_weight & rank(-score, ties.method = "first") <= max_links
  )
}

# For set_r_caller() under reticulate, which passes arrays fastest and takes vectors of one for scalars.
reticulate_caller <- function(name, arguments) {
  answer <- do.call(name, lapply(arguments, as.vector))
  lapply(answer, function(values) if (is.character(values)) values else as.array(as.vector(values)))
}
