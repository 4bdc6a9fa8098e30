"""Clock-domain and reset-domain crossing analysis (CDC and RDC) of a netlist."""
