"""Modules, enrichment and promoters."""
