"""What follows from a network: contexts, modules, enrichment, promoters and evaluation."""
