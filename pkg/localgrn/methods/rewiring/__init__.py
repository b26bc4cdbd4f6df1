"""Rewiring: pairs whose correlation differs between named groups of samples."""
