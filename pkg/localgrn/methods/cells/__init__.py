"""What `infer` does for single cells: one pass over all of them, and then only sums of products."""
