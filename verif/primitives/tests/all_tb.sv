`timescale 1ns / 1ps
module all_tb;
  clocks_tb u_clocks ();
  io_tb u_io ();
  memories_tb u_memories ();
  fifos_tb u_fifos ();
  initial #100100 $finish;
endmodule
