#include "agents/axi_stream.hpp"

struct BindingBench : DemoBench {
  // The ports s_axis_tvalid, s_axis_tready and so on.
  AxiStreamSource by_prefix{*this, "by_prefix", clk, "s_axis"};
  // The second of four buses whose signals are concatenated.
  AxiStreamSink by_lane{*this, "by_lane", clk, BusPins{"m_axis"}.select_lane(1, 4)};
  // Ports whose names follow no convention.
  AxiStreamSink by_list{
      *this, "by_list", clk,
      BusPins::from_list({{"tvalid", dut.out_valid}, {"tready", dut.out_ready}, {"tdata", dut.out_data}})};
  // A bus inside the DUT, whose signals are listed after EXPOSE.
  AxiStreamMonitor internal{*this, "internal", clk, BusPins::from_internal("u_core.m_axis")};
};
