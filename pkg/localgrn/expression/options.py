"""The choices for reading and preparing, free of heavy imports so that front ends can list them."""

TRANSFORMS = ("auto", "none", "log", "counts", "rank")
DUPLICATES = ("mean", "sum", "max", "first")
GENES_IN = ("rows", "columns")
