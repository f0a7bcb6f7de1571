#pragma once

// What `grade` and the probe agree on.

namespace warpgrade::speed {

/// The driver loads the library that this variable names when a program first uses CUDA.
inline constexpr const char* kInjectionVariable = "CUDA_INJECTION64_PATH";
/// The path of the toolkit's libcupti.
inline constexpr const char* kCuptiVariable = "WARPGRADE_CUPTI";

/// Sent when the probe is loaded. It has a field "error" if CUPTI would not start.
inline constexpr const char* kProbeStarted = "probe-started";
/// Sent once, as the program exits. Every field is a whole number.
inline constexpr const char* kProbeTimes = "probe-times";

}  // namespace warpgrade::speed
