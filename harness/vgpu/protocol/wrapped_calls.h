#pragma once

#include <array>

namespace warpgrade::vgpu {

/// The library functions whose calls from the program the linker sends to client/wrapped_calls.cpp:
/// those that read a clock, those that print or write, and the one that announces flags of
/// coverage.
inline constexpr std::array kWrappedCalls{
    "clock", "clock_gettime", "gettimeofday", "_ZNSt6chrono3_V212system_clock3nowEv",
    "_ZNSt6chrono3_V212steady_clock3nowEv", "printf", "fprintf", "__sanitizer_cov_bool_flag_init",
    "puts", "fputs", "fwrite", "_ZNSo5writeEPKcl",
    // std::ostream's operator<<, and what an optimiser makes of it.
    "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc", "strlen", "_ZNSolsEi", "_ZNSolsEj",
    "_ZNSolsEl", "_ZNSolsEm", "_ZNSolsEx", "_ZNSolsEy", "_ZNSolsEf", "_ZNSolsEd",
    "_ZNSo9_M_insertIlEERSoT_", "_ZNSo9_M_insertImEERSoT_", "_ZNSo9_M_insertIxEERSoT_",
    "_ZNSo9_M_insertIyEERSoT_", "_ZNSo9_M_insertIdEERSoT_",
    // These go to client/marked_memory.cpp.
    "__asan_report_load1_noabort", "__asan_report_load2_noabort", "__asan_report_load4_noabort",
    "__asan_report_load8_noabort", "__asan_report_store1_noabort", "__asan_report_store2_noabort",
    "__asan_report_store4_noabort", "__asan_report_store8_noabort"};

}  // namespace warpgrade::vgpu
