"""`playtest formal`: collects the properties of a design, proves them, and replays the counterexamples.

Yosys reads no temporal SVA. The RTL is therefore rewritten, with each assertion replaced by probes:
`$display` statements that carry its Boolean expressions. In Yosys's netlist the probes feed the monitors,
and in Verilator they print the values from which a replay evaluates the property.
"""
