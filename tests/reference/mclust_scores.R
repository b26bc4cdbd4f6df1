# Prints the DBoMM score of each pair of columns in a table, from mclust's BIC, whose sign is the opposite of ours.
suppressMessages(library(mclust))
x <- as.matrix(read.delim(commandArgs(TRUE)[1]))
best <- function(values, ...) max(mclustBIC(values, ..., verbose = FALSE), na.rm = TRUE)
alone <- apply(x, 2, best)
pairs <- t(combn(colnames(x), 2))
score <- apply(pairs, 1, function(pair) best(x[, pair], modelNames = "VVV") - sum(alone[pair]))
cat("# mclust", format(packageVersion("mclust")), "\n")
write.table(data.frame(source = pairs[, 1], target = pairs[, 2], score), sep = "\t", quote = FALSE, row.names = FALSE)
