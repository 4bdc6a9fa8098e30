"""Selects tests and seeds, and runs them as a regression."""
