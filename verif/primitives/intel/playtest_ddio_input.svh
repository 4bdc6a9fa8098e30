// The input registers of altddio_in and altddio_bidir. dataout_l is from the falling edge before dataout_h's edge.
  wire [width-1:0] falling;
  playtest_ddio_register #(width, power_up_high == "ON") u_falling (
      !input_clock, inclocken, {aclr, aset, sclr, sset}, received, falling);
  playtest_ddio_register #(2 * width, power_up_high == "ON") u_rising (
      input_clock, inclocken, {aclr, aset, sclr, sset}, {received, falling}, {dataout_h, dataout_l});
