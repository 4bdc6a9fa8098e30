// The output registers of altddio_out and altddio_bidir. A rising edge samples both inputs, and sends datain_h.
  wire [width-1:0] high, low;
  wire registered_enable, extended_enable;
  playtest_ddio_register #(2 * width, power_up_high == "ON") u_data (
      outclock, outclocken, {aclr, aset, sclr, sset}, {datain_h, datain_l}, {high, low});
  playtest_ddio_register u_enable (outclock, outclocken, {aclr, aset, sclr, sset}, oe, registered_enable);
  playtest_ddio_register u_extension (!outclock, outclocken, {aclr, aset, 2'b0}, registered_enable, extended_enable);
  // The two differ after a rising edge, so that the output changes with the registers and not before.
  logic rising_phase = 0, falling_phase = 0;
  always @(posedge outclock) rising_phase <= !falling_phase;
  always @(negedge outclock) falling_phase <= rising_phase;
  wire [width-1:0] sent = (rising_phase != falling_phase ? high : low) ^ {width{invert_output == "ON"}};
  wire is_driven = extend_oe_disable == "ON" ? registered_enable && extended_enable :
                   oe_reg == "REGISTERED" ? registered_enable : oe;
  assign oe_out = {width{is_driven}};
