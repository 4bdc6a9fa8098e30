"""Mutation testing: injects small faults into a copy of the RTL, and checks that tests detect them."""
