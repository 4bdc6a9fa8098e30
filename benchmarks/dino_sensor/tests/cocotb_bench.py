"""The sensor workload in cocotb. The clock is in C++, and Python resumes only when a pin changes."""

import random
import struct
from collections import Counter, deque

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, FallingEdge, Timer

PERIOD = 2_170_000  # In steps, which are picoseconds.
HEADER, ACCELERATION, ANGLE, PACKET_BYTES = 0x55, 0x51, 0x53, 11
FREE_FALL, UPRIGHT_PITCH, TIMEOUT_CYCLES = -512, 10_240, 230_400
JUMP, DUCK = 2, 1
FAULTS = ["lost", "extra", "flipped", "resummed", "spike", "glitch", "low_stop", "line_break"]


class Scoreboard:
    def __init__(self, dut):
        self.dut = dut
        self.bytes, self.packets, self.motions = deque(), deque(), deque()
        self.window = bytearray()
        self.bins = Counter()
        self.readings, self.motion, self.last_packet_time = {}, 0, 0
        for monitor in (self.monitor_bytes, self.monitor_packets, self.monitor_motion):
            cocotb.start_soon(monitor())

    def record_byte(self, data, skew):
        self.bytes.append(data)
        self.bins[skew if abs(skew) == 30 else 0, data if data in (0, 0xFF) else 1] += 1
        window = self.window
        window.append(data)
        if len(window) < PACKET_BYTES:
            return
        if window[0] == HEADER and window[1] >> 4 == 5 and sum(window[:-1]) & 0xFF == data:
            self.packets.append(struct.unpack_from("<B4h", window, 1))
            window.clear()
        else:
            del window[0]

    async def monitor_bytes(self):
        strobe, data = self.dut.byte_valid_o.rising_edge, self.dut.byte_o
        while True:
            await strobe
            assert self.bytes and self.bytes.popleft() == data.value.to_unsigned(), "a byte differs"

    async def monitor_packets(self):
        while True:
            await self.dut.packet_valid_o.rising_edge
            packet = struct.unpack(">B4h", self.dut.packet_o.value.to_unsigned().to_bytes(9))
            assert self.packets and self.packets.popleft() == packet, "a packet differs"
            assert not self.motions, "the motion did not change"
            now = get_sim_time()
            assert now - self.last_packet_time < TIMEOUT_CYCLES * PERIOD, (
                "this workload must not reach the link timeout"
            )
            self.last_packet_time = now
            self.predict_motion(*packet[:3], expected_time=now + 2 * PERIOD)

    def predict_motion(self, kind, x, pitch, expected_time):
        readings, previous_motion = self.readings, self.motion
        if kind in (ACCELERATION, ANGLE):
            readings[kind] = x if kind == ACCELERATION else pitch
        if len(readings) == 2:
            falling = readings[ACCELERATION] >= FREE_FALL
            self.motion = DUCK if readings[ANGLE] < UPRIGHT_PITCH else JUMP if falling else 0
        self.bins["motion", previous_motion, self.motion] += 1
        if self.motion != previous_motion:
            self.motions.append((expected_time, self.motion))

    async def monitor_motion(self):
        """Checks the value and the cycle of each change of motion_o."""
        while True:
            await self.dut.motion_o.value_change
            change = get_sim_time(), self.dut.motion_o.value.to_unsigned()
            assert self.motions and self.motions.popleft() == change, "the motion differs"


def make_random_word(threshold):
    if random.random() < 0.2:
        return random.choice([0x5555, 0x5155, 0x5500, 0, -1])
    return random.randint(-32768, 32767) if random.random() < 0.5 else threshold + random.randint(-64, 64)


class PacketSender:
    def __init__(self, line, scoreboard):
        self.line, self.scoreboard = line, scoreboard
        self.level, self.pending_cycles, self.skew = 1, 0.0, 0

    async def send_packet(self):
        kind = random.choice([ACCELERATION, ANGLE, random.randint(0x50, 0x5F)])
        data = bytearray(
            struct.pack("<2B4h", HEADER, kind, *map(make_random_word, (FREE_FALL, UPRIGHT_PITCH, 0, 0)))
        )
        data.append(sum(data) & 0xFF)
        fault = random.choice(FAULTS) if random.random() < 0.5 else None
        fault_index = random.randrange(2 if fault == "resummed" else PACKET_BYTES)
        if fault in ("flipped", "resummed"):
            data[fault_index] ^= 1 << random.randrange(8)
        if fault == "resummed":
            data[-1] = sum(data[:-1]) & 0xFF
        self.skew = random.choice([-30, 0, 30, random.randint(-30, 30)])
        self.scoreboard.bins.update([kind, (fault, fault_index)])

        await self.hold_level(1, 0 if random.random() < 0.5 else random.randint(0, 3000))
        for index, byte in enumerate(data):
            byte_fault = fault if index == fault_index else None
            if byte_fault == "extra":
                await self.send_byte(random.randrange(256), None)
            if byte_fault in ("glitch", "line_break"):
                await self.hold_level(
                    0, random.randint(1, 358) if byte_fault == "glitch" else random.randint(10_000, 50_000)
                )
                await self.hold_level(1, 11_000 if byte_fault == "glitch" else 1000)
            if byte_fault != "lost":
                await self.send_byte(byte, byte_fault)

    async def send_byte(self, data, fault):
        bits = data << 1 | (fault != "low_stop") << 9
        spike_bit = random.randrange(10) if fault == "spike" else None
        for index in range(10):
            if index == 9 and fault != "low_stop":
                self.scoreboard.record_byte(data, self.skew)
            level = bits >> index & 1
            if index == spike_bit:
                await self.hold_level(level, 388)
                await self.hold_level(1 - level, 224)
            await self.hold_level(level, 388 if index == spike_bit else 1000)
        if fault == "low_stop":
            await self.hold_level(1, 1000)

    async def hold_level(self, level, millibits):
        """Drives `level` for `millibits` thousandths of a bit. Consecutive equal levels share one wait."""
        if level != self.level:
            await self.wait_pending_cycles()
            self.line.value = self.level = level
        self.pending_cycles += 8 * millibits / (1000 + self.skew)

    async def wait_pending_cycles(self):
        cycles, self.pending_cycles = divmod(self.pending_cycles, 1)
        if cycles:
            await Timer(int(cycles) * PERIOD, "step")


@cocotb.test()
async def recovers_from_every_fault(dut):
    dut.rst_ni.value, dut.rx_i.value = 0, 1
    Clock(dut.clk_i, PERIOD, "step", impl="gpi").start()
    await ClockCycles(dut.clk_i, 4)
    await FallingEdge(dut.clk_i)
    dut.rst_ni.value = 1

    scoreboard = Scoreboard(dut)
    driver = PacketSender(dut.rx_i, scoreboard)
    for _ in range(int(cocotb.plusargs["size"])):
        await driver.send_packet()
    await driver.hold_level(1, 20_000)
    await driver.wait_pending_cycles()
    assert not (scoreboard.bytes or scoreboard.packets or scoreboard.motions), (
        "a byte, a packet or a motion is missing"
    )
    print(f"bins hit {len(scoreboard.bins)}\ncycles {int(get_sim_time()) // PERIOD}")
