library(testthat)
library(localgrn)

test_check("localgrn", stop_on_warning = TRUE)
