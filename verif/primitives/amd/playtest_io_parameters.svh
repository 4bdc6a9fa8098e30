// The electrical parameters of AMD's I/O buffers, which do not affect their logic (UG471).
#(
    parameter CAPACITANCE = "DONT_CARE", CCIO_EN_M = "TRUE", CCIO_EN_S = "TRUE", DIFF_TERM = "FALSE",
    parameter DQS_BIAS = "FALSE", DRIVE = 12, IBUF_DELAY_VALUE = "0", IBUF_LOW_PWR = "TRUE",
    parameter IFD_DELAY_VALUE = "AUTO", IOSTANDARD = "DEFAULT", SLEW = "SLOW"
)
