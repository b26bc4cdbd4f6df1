made_up <- function() {
  set.seed(1)
  truth <- matrix(rnorm(3 * 60), 3, dimnames = list(c("A", "B", "C"), paste0("s", 1:60)))
  sheet <- data.frame(group = factor(rep(c("control", "treated"), 30)), row.names = colnames(truth))
  truth["B", ] <- truth["B", ] + 3 * (sheet$group == "treated")
  known <- data.frame(regulator = rep(rownames(truth), each = 10), target = paste0("g", 1:30))
  known$sign <- c(1, -1)
  x <- truth[known$regulator, ] * known$sign + rnorm(30 * 60, sd = 0.5)
  rownames(x) <- known$target
  list(x = x, known = known, truth = truth, sheet = sheet)
}

test_that("activity is a matrix of regulators by samples", {
  made <- made_up()
  found <- activity(made$x, made$known)
  expect_identical(dimnames(found), dimnames(made$truth))
  expect_gt(min(diag(cor(t(found), t(made$truth)))), 0.9)
  expect_match(attr(found, "notes"), "Scored 3 of 3 regulators", all = FALSE)
  weights <- unclass(xtabs(sign ~ regulator + target, made$known))
  expect_equal(activity(made$x, weights)[, ], found[, ], tolerance = 1e-3)
  sets <- activity(made$x, split(made$known$target, made$known$regulator))
  expect_gt(min(abs(diag(cor(t(sets), t(made$truth))))), 0.9)
  net <- infer(rbind(made$x, made$truth), regulators = rownames(made$truth), progress = FALSE)
  expect_gt(min(diag(cor(t(activity(made$x, net)), t(made$truth)))), 0.9)
})

test_that("drivers is a data frame that draws its heat map", {
  made <- made_up()
  found <- drivers(made$x, made$known, by = "group", samples = made$sheet)
  expect_identical(found$regulator[found$q_value <= 0.05], "B")
  expect_identical(found$value[1], "treated")
  expect_identical(class(head(found)), "data.frame")
  path <- tempfile(fileext = ".pdf")
  grDevices::pdf(path)
  plot(found)
  grDevices::dev.off()
  expect_gt(file.size(path), 10000)
  expect_input_error(drivers(made$x, made$known, by = "grup", samples = made$sheet), "no column")
})

test_that("modules have eigengenes and traits", {
  made <- made_up()
  found <- modules(baseline(made$x, "pearson", fdr = 0.001, progress = FALSE), samples = made$sheet)
  module <- found$membership[["g11"]]
  expect_gt(abs(cor(found$eigengenes[module, ], made$truth["B", ])), 0.95)
  expect_identical(found$traits$module[1], module)
  expect_equal(found$traits$r[1], cor(found$eigengenes[module, ], made$sheet$group == "treated"))
  path <- tempfile(fileext = ".pdf")
  grDevices::pdf(path)
  plot(found, traits = TRUE)
  grDevices::dev.off()
  expect_gt(file.size(path), 10000)
})

test_that("a prior leads to the targets that it lacks", {
  made <- made_up()
  noise <- matrix(rnorm(30 * 60), 30, dimnames = list(paste0("n", 1:30), colnames(made$x)))
  edges <- infer(rbind(made$x, noise), prior = made$known[-c(1, 11, 21), ], progress = FALSE)$edges
  expect_setequal(paste(edges$source, edges$target), paste(made$known$regulator, made$known$target))
  expect_setequal(edges$target[edges$origin == "new"], c("g1", "g11", "g21"))
})
