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
  undefined_value,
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
  forbidden_library,
  unsupported,
};

enum class Severity { warning, error };

/// What a fault does to a run.
enum class Effect {
  about_answer,  ///< there is no right answer: only grade may say so, and no lab may excuse it
  may_stop,      ///< it can end a program, and so explains a crash or a missing answer
  goes_on,       ///< it can spoil an answer, but the program goes on
};

struct KindRow {
  Kind kind;
  std::string_view name;  ///< labs and stored results hold it, so it never changes
  Severity severity;      ///< the usual one; a checker that is unsure gives a warning
  double cost;            ///< the share of a test's points that an error takes, unless a lab says
  Effect effect;
  std::string_view help;
};

/// In the order of Kind.
inline constexpr auto kKinds = std::to_array<KindRow>({
    {Kind::compile_error, "compile-error", Severity::error, 1, Effect::about_answer,
     "The program does not compile"},
    {Kind::wrong_answer, "wrong-answer", Severity::error, 1, Effect::about_answer,
     "An output differs from the expected one"},
    {Kind::no_output, "no-output", Severity::error, 1, Effect::about_answer,
     "The program gave no answer"},
    {Kind::crash, "crash", Severity::error, 0.5, Effect::may_stop,
     "The program ended by a signal, a failed assert or an error status"},
    {Kind::timeout, "timeout", Severity::error, 0.5, Effect::may_stop,
     "The program passed its limit of time or instructions"},
    {Kind::memory_limit, "memory-limit", Severity::error, 0.5, Effect::may_stop,
     "The program passed its limit of memory"},
    {Kind::output_limit, "output-limit", Severity::error, 0.5, Effect::may_stop,
     "The program passed its limit of output"},
    {Kind::out_of_bounds, "out-of-bounds", Severity::error, 0.5, Effect::may_stop,
     "An access or copy leaves its allocation, array or object"},
    {Kind::misaligned, "misaligned", Severity::error, 0.5, Effect::may_stop,
     "An address is not a multiple of the access's size"},
    {Kind::use_after_free, "use-after-free", Severity::error, 0.5, Effect::may_stop,
     "Memory is used or freed after being freed"},
    {Kind::uninitialized_read, "uninitialized-read", Severity::error, 0.5, Effect::goes_on,
     "An unset value reaches an address, a branch or the answer"},
    {Kind::undefined_value, "undefined-value", Severity::error, 0.5, Effect::goes_on,
     "The result of an integer division by zero, or of a shuffle from an absent lane, is used"},
    {Kind::shared_race, "shared-race", Severity::error, 0.5, Effect::goes_on,
     "Threads touch one cell of shared memory in no order, and one writes"},
    {Kind::global_race, "global-race", Severity::error, 0.5, Effect::goes_on,
     "Threads touch one cell of global memory in no order, and one writes"},
    {Kind::warp_synchronous, "warp-synchronous", Severity::warning, 0.5, Effect::goes_on,
     "Code counts on the lanes of a warp running in step"},
    {Kind::divergent_barrier, "divergent-barrier", Severity::error, 0.5, Effect::goes_on,
     "Threads do not all reach the same barrier or warp-level call"},
    {Kind::deadlock, "deadlock", Severity::error, 0.5, Effect::may_stop,
     "Threads wait for something that never comes"},
    {Kind::bad_launch, "bad-launch", Severity::error, 0.5, Effect::may_stop,
     "A kernel launch fails"},
    {Kind::api_error, "api-error", Severity::error, 0.5, Effect::may_stop,
     "A CUDA call fails, whether or not the program checks it"},
    {Kind::host_pointer_on_device, "host-pointer-on-device", Severity::error, 0.5, Effect::may_stop,
     "A kernel follows a pointer to host memory"},
    {Kind::device_pointer_on_host, "device-pointer-on-host", Severity::error, 0.5, Effect::may_stop,
     "Host code follows a pointer to device memory"},
    {Kind::missing_sync, "missing-sync", Severity::error, 0.5, Effect::goes_on,
     "The host or another stream touches memory that queued work uses"},
    {Kind::leak, "leak", Severity::warning, 0.5, Effect::goes_on, "CUDA memory is never freed"},
    {Kind::no_kernel, "no-kernel", Severity::error, 1, Effect::goes_on,
     "The answer is right, but kernels did not compute it"},
    {Kind::forbidden_library, "forbidden-library", Severity::error, 1, Effect::goes_on,
     "A library made the answer, or was used at all, where the lab does not allow that"},
    {Kind::unsupported, "unsupported", Severity::error, 0, Effect::may_stop,
     "The program needs what Warpgrade lacks, so it is left ungraded"},
});

static_assert([] {
  for (size_t i = 0; i < kKinds.size(); ++i) {
    if (kKinds[i].kind != static_cast<Kind>(i)) return false;
  }
  return true;
}());

inline constexpr auto kKindNames = [] {
  std::array<std::string_view, kKinds.size()> names{};
  for (size_t i = 0; i < kKinds.size(); ++i) names[i] = kKinds[i].name;
  return names;
}();

constexpr const KindRow& row_of(Kind kind) { return kKinds[static_cast<size_t>(kind)]; }
constexpr std::string_view name_of(Kind kind) { return row_of(kind).name; }

constexpr std::optional<Kind> kind_named(std::string_view name) {
  for (size_t i = 0; i < kKindNames.size(); ++i) {
    if (kKindNames[i] == name) return static_cast<Kind>(i);
  }
  return std::nullopt;
}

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

/// What the lanes of one warp touched in one instruction, for a drawing.
struct WarpAccess {
  std::string space;   ///< "global" or "shared"
  std::string action;  ///< "read", "write" or "atomic"
  uint32_t bytes = 0;  ///< of each lane
  uint32_t block = 0;  ///< counted through the grid
  int line = 0;
  std::vector<uint32_t> threads;  ///< the active lanes, counted through the block
  std::vector<int64_t> offsets;   ///< of each, in bytes from the buffer's start; may lie outside it

  bool operator==(const WarpAccess&) const = default;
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
  /// The access that showed the fault and then, for a race, those that it conflicts with.
  std::vector<WarpAccess> accesses;

  bool operator==(const Finding&) const = default;
};

}  // namespace warpgrade
