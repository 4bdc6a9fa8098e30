"""Reads a design configuration and resolves it into sources, clocks and resets."""
