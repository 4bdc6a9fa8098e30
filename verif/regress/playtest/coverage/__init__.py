"""Merges coverage across runs, applies waivers, and ranks seeds."""
