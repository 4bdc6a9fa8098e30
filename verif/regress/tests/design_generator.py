"""Generates small random designs that have no race, and no unknown value after reset."""

import random

BATCH_SIZE = 100  # The number of 32-bit results in fixtures/differential/batch.sv.
_PORTS = "input wire clk_a, clk_b, rst_n, input wire [15:0] stimulus"
_BINARY_OPERATORS = ["+", "-", "*", "&", "|", "^", "~^"]
_COMPARISONS = ["==", "!=", "<", "<=", ">", ">=", "&&", "||"]


def generate_batch(seed, design_count):
    """Returns the module `batch`. With an even `seed`, the designs use only rising edges of the clocks."""
    designs = [generate_design(seed, index) for index in range(design_count)]
    instances = [
        f"  design_{index} u_{index} (clk_a, clk_b, rst_n, stimulus, results[{32 * index}+:32]);"
        if index < design_count
        else f"  assign results[{32 * index}+:32] = 0;"
        for index in range(BATCH_SIZE)
    ]
    top = [
        f"module batch ({_PORTS}, output wire [{32 * BATCH_SIZE - 1}:0] results);",
        *instances,
        "endmodule",
    ]
    return "\n".join([*designs, *top, ""])


def generate_design(seed, index):
    body = _DesignBuilder(random.Random(f"{seed}/{index}"), uses_clock_levels=seed % 2 == 1).build_body()
    return f"module design_{index} ({_PORTS}, output wire [31:0] result);\n{body}\nendmodule"


class _DesignBuilder:
    def __init__(self, generator, uses_clock_levels):
        self.random = generator
        self.uses_clock_levels = uses_clock_levels
        self.registers = {
            f"r{i}": generator.choice([1, 3, 8, 16, 33, 70]) for i in range(generator.randint(3, 6))
        }
        self.wires = {}

    def build_body(self):
        lines = [f"reg [{width - 1}:0] {name};" for name, width in self.registers.items()]
        lines += [
            "reg [7:0] free_count = 3;",
            "wire rare_rst = stimulus[15:10] == 1;",
            "always @(posedge clk_b or posedge rare_rst) if (rare_rst) free_count <= 0;"
            " else free_count <= free_count + stimulus[3:0];",
            "reg [1:0] synchronizer;",
            "always @(posedge clk_a or negedge rst_n)"
            " if (!rst_n) synchronizer <= 0; else synchronizer <= {synchronizer[0], 1'b1};",
            "reg divided_clk;",
            "always @(posedge clk_a or negedge rst_n)"
            " if (!rst_n) divided_clk <= 0; else divided_clk <= !divided_clk;",
            "wire inverted_rst = !synchronizer[1];",
            "function automatic [7:0] mix(input [7:0] a, b); mix = (a << 1) ^ (a > b ? b : ~b); endfunction",
        ]
        if self.uses_clock_levels:
            lines += [
                "reg gate_enable;",
                "always @(negedge clk_a or negedge rst_n) if (!rst_n) gate_enable <= 0;"
                f" else gate_enable <= stimulus[{self.random.randrange(16)}];",
                "wire gated_clk = clk_a & gate_enable;",
            ]
        lines += [self.build_combinational_logic(f"w{i}") for i in range(self.random.randint(1, 3))]
        lines += [self.build_memory(), *map(self.build_register, self.registers)]
        signals = self.registers | self.wires | {"free_count": 8}
        terms = [f"{name} ^ ({name} >> 32) ^ ({name} >> 64)" for name in signals]
        return "\n".join(f"  {line}" for line in [*lines, f"assign result = ({') + ('.join(terms)});"])

    def build_expression(self, signals, depth=2):
        choose = self.random.choice
        if depth == 0:
            name, width = choose([*signals.items(), ("stimulus", 16)])
            low = self.random.randrange(width)
            constant = f"8'd{self.random.randrange(256)}"
            return choose([name, name, f"{name}[{self.random.randrange(low, width)}:{low}]", constant])
        a, b, c = (self.build_expression(signals, self.random.randrange(depth)) for _ in range(3))
        shift = f"stimulus[{self.random.randrange(13)}+:3]"
        return choose(
            [
                *[f"({a} {choose(_BINARY_OPERATORS)} {b})"] * 4,
                f"({a} {choose(_COMPARISONS)} {b})",
                f"($signed({a}) {choose(_COMPARISONS)} $signed({b}))",
                f"({a} {choose(['<<', '>>'])} {shift})",
                f"{{$signed({a}) >>> {shift}}}",
                f"(stimulus[7:0] {choose('/%')} (stimulus[11:8] | 4'd1))",
                f"({choose('~-!&|^')}({a}))",
                f"({a} != 0 ? {b} : {c})",
                f"{{{a}, {b}}}",
                f"{{2{{{a}}}}}",
                f"mix({a}, {b})",
            ]
        )

    def build_combinational_logic(self, name):
        signals = self.registers | self.wires
        a, b, c = (self.build_expression(signals) for _ in range(3))
        self.wires[name] = 8
        selector = f"stimulus[{self.random.randrange(14)}+:2]"
        body = self.random.choice(
            [
                f"{name} = {a} ^ stimulus;",
                f"case ({selector}) 0: {name} = {a}; 1, 2: {name} = {b}; default: {name} = {c}; endcase",
                f"casez ({selector}) 2'b1?: {name} = {a}; default: {name} = {b}; endcase",
                f"begin {name} = {a}; {name}[{selector}+3'd1] = ^{{{b}}}; end",
                f"begin {name} = {a}; for (int i = 0; i < 4; i++) {name}[2*i] = stimulus[i]; end",
            ]
        )
        # The list is complete, and changes at reset, so that Icarus evaluates the logic before it is used.
        event = self.random.choice([f"@({' or '.join(['stimulus', *signals])})", "@*"])
        return f"reg [7:0] {name}; always {event} {body}"

    def build_memory(self):
        data = self.build_expression(self.registers | self.wires)
        self.wires["word"] = 8
        return (
            "reg [7:0] words[1:5]; wire [7:0] word = words[stimulus[1:0] + 3'd1];"
            " always @(posedge clk_a) if (!rst_n) for (int i = 1; i <= 5; i++) words[i] <= i;"
            f" else if (stimulus[4:2] >= 1 && stimulus[4:2] <= 5) words[stimulus[4:2]] <= {data};"
        )

    def build_register(self, name):
        clocks = ["posedge clk_a", "posedge clk_a", "posedge clk_b", "posedge divided_clk"]
        if self.uses_clock_levels:
            clocks += ["negedge clk_a", "negedge clk_b", "posedge gated_clk"]
        clock = self.random.choice(clocks)
        resets = [(" or negedge rst_n", "!rst_n"), (" or negedge synchronizer[1]", "!synchronizer[1]")]
        signals = self.registers
        if clock != "posedge divided_clk":  # It would race with continuous assignments.
            resets.append((" or posedge inverted_rst", "inverted_rst"))
            signals = signals | self.wires
        if clock.endswith(("clk_a", "clk_b")):
            resets.append(("", "!rst_n"))
        event, condition = self.random.choice(resets)
        enable = self.random.choice(["", f"if (stimulus[{self.random.randrange(16)}]) "])
        return (
            f"always @({clock}{event}) if ({condition}) {name} <= {self.random.randrange(256)};"
            f" else {enable}{name} <= {self.build_expression(signals, 3)};"
        )
