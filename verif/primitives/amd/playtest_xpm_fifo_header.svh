// The parameters and pins that xpm_fifo_sync and xpm_fifo_async share (UG953).
#(
    parameter DOUT_RESET_VALUE = "0", ECC_MODE = "no_ecc", FIFO_MEMORY_TYPE = "auto", READ_MODE = "std",
    parameter USE_ADV_FEATURES = "0707", EN_SIM_ASSERT_ERR = "warning",
    parameter int CASCADE_HEIGHT = 0, CDC_SYNC_STAGES = 2, FIFO_READ_LATENCY = 1, FIFO_WRITE_DEPTH = 2048,
    parameter int FULL_RESET_VALUE = 0, PROG_EMPTY_THRESH = 10, PROG_FULL_THRESH = 10, RD_DATA_COUNT_WIDTH = 1,
    parameter int WRITE_DATA_WIDTH = 32, READ_DATA_WIDTH = WRITE_DATA_WIDTH, RELATED_CLOCKS = 0, SIM_ASSERT_CHK = 0,
    parameter int WAKEUP_TIME = 0, WR_DATA_COUNT_WIDTH = 1, VERSION = 0
) (
    input wire rst, wr_clk, wr_en, rd_clk, rd_en, injectsbiterr, injectdbiterr, `PLAYTEST_LOW(sleep),
    input wire [WRITE_DATA_WIDTH-1:0] din,
    output wire [READ_DATA_WIDTH-1:0] dout,
    output wire [WR_DATA_COUNT_WIDTH-1:0] wr_data_count,
    output wire [RD_DATA_COUNT_WIDTH-1:0] rd_data_count,
    output wire full, almost_full, prog_full, overflow, wr_ack, wr_rst_busy,
    output wire empty, almost_empty, prog_empty, underflow, data_valid, rd_rst_busy, sbiterr, dbiterr
    `PLAYTEST_MACRO
);
