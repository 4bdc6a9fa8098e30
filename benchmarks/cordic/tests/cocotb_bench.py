"""The CORDIC workload in cocotb. One task does each cycle's work, since every task switch is expensive."""

import math
import random
from bisect import bisect_right
from collections import Counter, deque

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, RisingEdge

PI = 205_887
QUARTER = PI // 2
BIN_STARTS = [-PI + 1, -QUARTER - 1, -QUARTER, -QUARTER + 1, 0, 1, QUARTER, QUARTER + 1, QUARTER + 2, PI]


def to_fixed(value):
    return round(value * 2**24)


HALF_TURN, QUARTER_TURN = to_fixed(math.pi), to_fixed(math.pi / 2)
GAIN = to_fixed(math.prod(math.cos(math.atan(2**-i)) for i in range(32)))
STEPS = [(i, to_fixed(math.atan(2**-i))) for i in range(20)]


def predict_result(angle):
    """Returns the expected value of result_o for `angle`."""
    x, y, residual = GAIN, 0, angle << 8
    if abs(residual) > QUARTER_TURN:
        x, residual = -x, residual - HALF_TURN if residual > 0 else residual + HALF_TURN
    for i, step in STEPS:
        if residual >= 0:
            x, y, residual = x - (y >> i), y + (x >> i), residual - step
        else:
            x, y, residual = x + (y >> i), y - (x >> i), residual + step
    return ((y + 128) >> 8 & 0x3FFFF) << 18 | (x + 128) >> 8 & 0x3FFFF


@cocotb.test()
async def keeps_order_under_back_pressure(dut):
    to_send = to_receive = int(cocotb.plusargs["size"])
    in_valid, in_ready, angle_in = dut.in_valid_i, dut.in_ready_o, dut.angle_i
    out_valid, out_ready, result_out = dut.out_valid_o, dut.out_ready_i, dut.result_o
    edge = RisingEdge(dut.clk_i)
    dut.rst_ni.value = in_valid.value = out_ready.value = 0
    Clock(dut.clk_i, 20, "ns", impl="gpi").start()
    await ClockCycles(dut.clk_i, 4)
    dut.rst_ni.value = 1

    expected, bins = deque(), Counter()
    angle = stalled_result = None
    valid = ready = False
    cycles = last_accept_cycle = 0
    while to_receive:
        if angle is None and to_send and random.random() >= 0.2:
            angle_in.value = angle = random.randint(-PI, PI)
        if valid != (angle is not None):
            in_valid.value = valid = not valid
        if ready != (random.random() >= 0.4):
            out_ready.value = ready = not ready
        await edge
        cycles += 1

        if valid and in_ready.value:
            expected.append(predict_result(angle))
            bins[bisect_right(BIN_STARTS, angle), cycles != last_accept_cycle + 1] += 1
            angle, last_accept_cycle, to_send = None, cycles, to_send - 1
        result = result_out.value.to_unsigned() if out_valid.value else None
        assert stalled_result in (None, result), "the result changed during a stall"
        stalled_result = None if ready else result
        if ready and result is not None:
            assert expected and expected.popleft() == result, "result mismatch"
            to_receive -= 1
    print(f"bins hit {len(bins)}\ncycles {cycles}")
