// The environment that the tests of Dino's blocks share.
#pragma once

#include "DinoBlocks.hpp"
#include "coverage/dino/block_coverage.hpp"
#include "playtest/playtest.hpp"

namespace dino {

/// A testbench whose single driver passes each item to `apply_item`, which drives it and checks the response.
template <class Item>
struct BlockBench : Bench<DinoBlocks> {
  struct ItemDriver : Driver<Item> {
    explicit ItemDriver(BlockBench& owner) : Driver<Item>{owner, "items"}, bench{owner} {}
    Task drive(const Item& item) override {
      bench.driven.write(item);
      return bench.apply_item(item);
    }
    BlockBench& bench;
  };

  explicit BlockBench(Input<bool> DinoBlocks::* clock = &DinoBlocks::clk_i)
      : clk{*this, dut.*clock, 100_MHz / 3} {}

  Clock clk;
  Reset rst{*this, clk, dut.rst_ni, Active::low};
  AnalysisPort<Item> driven{*this, "driven"};
  ItemDriver items{*this};

  virtual Task apply_item(const Item& item) = 0;

  Task run_sequence(Sequence<Item> sequence) {
    co_await rst.pulse();
    co_await items.run(std::move(sequence));
  }

  Task pulse_port(Input<bool>& port) {
    port = true;
    co_await clk.edge();
    port = false;
  }
};

}  // namespace dino
