"""Utilities that every other package may use. Tool set-up imports some before any dependency is installed."""
