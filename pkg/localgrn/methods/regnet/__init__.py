"""REGNET: one M5' model tree for each gene."""
