"""Runs requests on benches, on this machine or on a cluster."""
