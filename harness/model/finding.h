#pragma once

// Header only: the libraries inside a student's process use these types too.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade {

enum class Kind {
  compile_error,
  wrong_answer,
  no_output,
  crash,
  timeout,
  memory_limit,
  output_limit,
  out_of_bounds,
  misaligned,
  use_after_free,
  uninitialized_read,
  shared_race,
  global_race,
  warp_synchronous,
  divergent_barrier,
  deadlock,
  bad_launch,
  api_error,
  host_pointer_on_device,
  device_pointer_on_host,
  missing_sync,
  leak,
  no_kernel,
  unsupported,
};

/// In the order of Kind. Labs and stored results hold these names, so they never change.
inline constexpr auto kKindNames = std::to_array<std::string_view>({
    "compile-error",
    "wrong-answer",
    "no-output",
    "crash",
    "timeout",
    "memory-limit",
    "output-limit",
    "out-of-bounds",
    "misaligned",
    "use-after-free",
    "uninitialized-read",
    "shared-race",
    "global-race",
    "warp-synchronous",
    "divergent-barrier",
    "deadlock",
    "bad-launch",
    "api-error",
    "host-pointer-on-device",
    "device-pointer-on-host",
    "missing-sync",
    "leak",
    "no-kernel",
    "unsupported",
});

constexpr std::string_view name_of(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }

constexpr std::optional<Kind> kind_named(std::string_view name) {
  for (size_t i = 0; i < kKindNames.size(); ++i) {
    if (kKindNames[i] == name) return static_cast<Kind>(i);
  }
  return std::nullopt;
}

enum class Severity { warning, error };

/// A line of the student's source. `file` is relative to the submission; line 0 means unknown.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;

  auto operator<=>(const Place&) const = default;
};

/// Another line that explains a finding: the other access of a race, or an allocation.
struct Related {
  Place place;
  std::string note;

  bool operator==(const Related&) const = default;
};

/// The first thread that met a fault.
struct ThreadPosition {
  std::string kernel;
  std::array<uint32_t, 3> block{};
  std::array<uint32_t, 3> thread{};

  bool operator==(const ThreadPosition&) const = default;
};

struct BufferDescription {
  std::string name;  ///< "shared array 'tile'", "device buffer"
  uint64_t bytes = 0;
  Place allocated_at;

  bool operator==(const BufferDescription&) const = default;
};

struct Finding {
  Kind kind = Kind::crash;
  Severity severity = Severity::error;
  Place place;
  std::string message;
  std::string hint;
  std::vector<Related> related;
  std::optional<ThreadPosition> thread;
  std::optional<BufferDescription> buffer;
  uint64_t count = 1;

  bool operator==(const Finding&) const = default;
};

}  // namespace warpgrade
