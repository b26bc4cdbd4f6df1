"""DBoMM: the difference in BIC of mixture models, for each pair of genes."""
