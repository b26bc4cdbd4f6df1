"""Summaries, figures and the report."""
