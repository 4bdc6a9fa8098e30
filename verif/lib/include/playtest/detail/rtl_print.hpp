// Verilator's runtime is compiled with this as VL_PRINTF, so that a failure can quote the design's message.
#pragma once

[[gnu::format(printf, 1, 2)]] int playtest_rtl_print(const char* format, ...);

// Verilator lets this hook be replaced, but does not declare it.
void vl_stop_maybe(const char* filename, int linenum, const char* hier, bool maybe);
