made <- simulate_expression(30, 120, conditional = 0.4)
x <- made$expression
net <- dbomm(x, samples = made$samples, progress = FALSE)

# B follows A in the treated half of the samples only.
planted <- withr::with_seed(1, {
  treated <- rep(c(TRUE, FALSE), 100)
  values <- matrix(stats::rnorm(8 * 200), 8, dimnames = list(LETTERS[1:8], paste0("s", 1:200)))
  values["A", treated] <- values["A", treated] + 6
  values["B", treated] <- 2 * values["A", treated] + stats::rnorm(100, sd = 0.2)
  sheet <- data.frame(drug = factor(ifelse(treated, "yes", "no")), row.names = colnames(values))
  list(x = values, sheet = sheet)
})

# Here A is alike in both groups, so no one curve explains B.
switched <- within(planted, {
  x["A", ] <- x["A", ] + ifelse(sheet$drug == "yes", 0, 6)
  x["B", ] <- x["B", ] + ifelse(sheet$drug == "yes", 0, 12)
})
