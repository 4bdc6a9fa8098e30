"""Runs the workloads and measurement scripts in the project's benchmarks directory."""
