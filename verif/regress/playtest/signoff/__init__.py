"""Sign-off: the gates that decide whether a design is ready for an FPGA build."""
