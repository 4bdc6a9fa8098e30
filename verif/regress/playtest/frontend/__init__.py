"""Reads RTL with slang and Yosys."""
