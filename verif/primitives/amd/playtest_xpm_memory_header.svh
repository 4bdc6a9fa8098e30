// The parameters and pins of XPM's memories (UG953). Each macro uses those of the ports that it has.
#(
    parameter CLOCKING_MODE = "common_clock", ECC_MODE = "no_ecc", ECC_BIT_RANGE = "7:0", ECC_TYPE = "none",
    parameter MEMORY_INIT_FILE = "none", MEMORY_INIT_PARAM = "0", MEMORY_OPTIMIZATION = "true",
    parameter MEMORY_PRIMITIVE = "auto", RAM_DECOMP = "auto", WAKEUP_TIME = "disable_sleep",
    parameter READ_RESET_VALUE_A = "0", READ_RESET_VALUE_B = "0", RST_MODE_A = "SYNC", RST_MODE_B = "SYNC",
    parameter WRITE_MODE_A = `PLAYTEST_WRITE_MODE, WRITE_MODE_B = `PLAYTEST_WRITE_MODE,
    parameter int ADDR_WIDTH_A = 6, ADDR_WIDTH_B = 6, WRITE_DATA_WIDTH_A = 32, WRITE_DATA_WIDTH_B = 32,
    parameter int BYTE_WRITE_WIDTH_A = WRITE_DATA_WIDTH_A, BYTE_WRITE_WIDTH_B = WRITE_DATA_WIDTH_B,
    parameter int READ_DATA_WIDTH_A = 32, READ_DATA_WIDTH_B = 32, READ_LATENCY_A = 2, READ_LATENCY_B = 2,
    parameter int MEMORY_SIZE = 2048, AUTO_SLEEP_TIME = 0, CASCADE_HEIGHT = 0, IGNORE_INIT_SYNTH = 0,
    parameter int MESSAGE_CONTROL = 0, SIM_ASSERT_CHK = 0, USE_EMBEDDED_CONSTRAINT = 0, USE_MEM_INIT = 1,
    parameter int USE_MEM_INIT_MMI = 0, WRITE_PROTECT = 1, VERSION = 0
) (
    input wire clka, clkb, ena, enb, injectsbiterra, injectdbiterra, injectsbiterrb, injectdbiterrb,
    `PLAYTEST_HIGH(regcea), `PLAYTEST_HIGH(regceb), `PLAYTEST_LOW(rsta), `PLAYTEST_LOW(rstb), `PLAYTEST_LOW(sleep),
    input wire [ADDR_WIDTH_A-1:0] addra,
    input wire [ADDR_WIDTH_B-1:0] addrb,
    input wire [WRITE_DATA_WIDTH_A-1:0] dina,
    input wire [WRITE_DATA_WIDTH_B-1:0] dinb,
    input wire [WRITE_DATA_WIDTH_A/BYTE_WRITE_WIDTH_A-1:0] wea,
    input wire [WRITE_DATA_WIDTH_B/BYTE_WRITE_WIDTH_B-1:0] web,
    output wire [READ_DATA_WIDTH_A-1:0] douta,
    output wire [READ_DATA_WIDTH_B-1:0] doutb,
    output wire sbiterra, dbiterra, sbiterrb, dbiterrb
    `PLAYTEST_MACRO
);
`undef PLAYTEST_WRITE_MODE
