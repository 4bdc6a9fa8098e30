"""Playtest's runner: builds benches, runs regressions, and signs off RTL."""
