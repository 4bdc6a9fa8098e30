"""Regression results: typed records, their files, and summaries."""
