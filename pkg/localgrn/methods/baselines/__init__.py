"""The pairwise measures that the two papers compare with. Each uses the samples that a pair shares."""
