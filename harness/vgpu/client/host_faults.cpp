// AddressSanitizer runs in recover mode and calls back after each report, which goes to /dev/null.
// A report on memory that the runtime poisoned itself is a watch firing, not a bad access.

#include "vgpu/client/host_faults.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <exception>
#include <utility>

#include "vgpu/client/executable.h"
#include "vgpu/client/findings.h"
#include "vgpu/client/marked_memory.h"
#include "vgpu/client/registry.h"
#include "vgpu/client/sanitizer.h"
#include "vgpu/client/shared_memory.h"
#include "vgpu/client/unset_cells.h"
#include "vgpu/protocol/memory.h"

namespace warpgrade::vgpu::host {
namespace {

/// Each report takes the sanitizer a while, and by this many the heap is in ruins.
constexpr int kMaxHostErrors = 1000;
/// free() looks at a header just before the pointer that it is given.
constexpr uint64_t kHeapHeaderBytes = 4096;
constexpr uint64_t kWidestAccess = 16;
constexpr auto kCrashSignals = std::to_array({SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT});

int host_errors = 0;
/// The sanitizer's report of a bad free() gives no address.
thread_local uint64_t being_freed = 0;

Finding crash(std::string message, std::string hint) {
  return {.kind = Kind::crash, .message = std::move(message), .hint = std::move(hint)};
}

/// For requests that the device never refuses or puts off.
template <class Request>
typename Request::Reply ask_if_possible(const Place& place, const Request& request) {
  if (!the<Connection>().can_ask()) return {};
  return the<Connection>().try_ask({"", place}, request).value_or(typename Request::Reply{});
}

std::optional<HostObject> object_near(uint64_t address) {
  if (!the<SharedMemory>().is_in_arena(address)) return host_object_near(address);
  const auto buffer = ask_if_possible({}, protocol::FindBuffer{address});
  if (!buffer) return std::nullopt;
  return HostObject{buffer->range, buffer->description, true, buffer->freed, buffer->freed_at};
}

Finding describe_bad_host_access(const std::string& action, Range access, uint64_t bad) {
  Finding finding{.kind = Kind::out_of_bounds,
                  .hint =
                      "Compare the index or size with what was allocated. Sizes are in bytes: the "
                      "number of elements times sizeof one."};
  const std::string what = access.empty() ? action : action + " " + bytes_text(access.size());
  const std::optional<HostObject> object = object_near(bad > access.begin ? bad - 1 : bad);
  // A block that only a library had and freed is none that the student could have meant.
  if (!object || (object->freed && object->freed_at.line == 0)) {
    finding.message = what + " outside any host buffer or variable";
    return finding;
  }
  finding.buffer = object->description;
  const std::string name = (object->on_heap ? "a " : "") + object->description.name;
  if (object->range.holds(bad)) {
    finding.kind = Kind::use_after_free;
    finding.message = what + (access.empty() ? " " : " of ") + name +
                      (object->on_heap ? " that has been freed" : " after the end of its scope");
    finding.hint =
        "Move the free or delete after the last use, and keep no pointer to a local variable that "
        "has ended.";
    if (object->freed_at.line != 0) finding.related = {{object->freed_at, "freed here"}};
  } else {
    const auto offset = static_cast<int64_t>(access.begin - object->range.begin);
    finding.message = what + " at offset " + std::to_string(offset) + " of " + name +
                      ", which has only " + bytes_text(object->range.size());
  }
  return finding;
}

bool is_near_stack_pointer(uint64_t address, const ucontext_t& context) {
#if defined(__x86_64__)
  const auto stack = static_cast<uint64_t>(context.uc_mcontext.gregs[REG_RSP]);
#else
  const uint64_t stack = context.uc_mcontext.sp;
#endif
  constexpr uint64_t kNear = 64 << 10;
  return address + kNear - stack < 2 * kNear;
}

/// A call through a bad pointer stops where no stack can be walked from. Returns its line.
std::optional<Place> place_of_wild_call(const siginfo_t& info, const ucontext_t& context) {
#if defined(__x86_64__)
  const auto& registers = context.uc_mcontext.gregs;
  if (static_cast<uint64_t>(registers[REG_RIP]) != address_of(info.si_addr)) return std::nullopt;
  return place_of_call(*reinterpret_cast<const uint64_t*>(registers[REG_RSP]));
#else
  if (context.uc_mcontext.pc != address_of(info.si_addr)) return std::nullopt;
  return place_of_call(context.uc_mcontext.regs[30]);
#endif
}

Finding describe_segfault(uint64_t address, const ucontext_t& context) {
  if (the<SharedMemory>().is_in_arena(address))
    return describe_bad_host_access("host code uses", {address, address}, address);
  if (kDeviceAddresses.holds(address + kHeapHeaderBytes))
    return describe_device_pointer_on_host("host code uses", address);
  if (is_near_stack_pointer(address, context)) {
    return crash("the host's stack overflowed",
                 "Allocate large arrays with malloc or new, not as local variables, and check that "
                 "any recursion ends.");
  }
  return crash("segmentation fault: host code follows a null or invalid pointer",
               "Check that each pointer on this line was given memory, and that the allocation or "
               "fopen succeeded.");
}

Finding describe_signal(int signal, const siginfo_t& info, const ucontext_t& context) {
  switch (signal) {
    case SIGFPE:
      return crash("host code divides an integer by zero",
                   "Check the divisor of each / and % on this line.");
    case SIGABRT:
      return crash("the program aborted: an assert failed, or it called abort",
                   "Its error output may say why.");
    case SIGILL:
    case SIGTRAP:
      return crash("host code reached a point that it never should",
                   "Check that a function which returns a value does so on every path.");
    default:
      return describe_segfault(address_of(info.si_addr), context);
  }
}

[[noreturn]] void die_of(int signal) {
  send_summary();
  std::fflush(stdout);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  ::_exit(128 + signal);
}

void on_crash(int signal, siginfo_t* info, void* context) {
  // The stack may be too damaged to walk. A second crash then ends the process plainly.
  for (const int each : kCrashSignals) std::signal(each, SIG_DFL);
  const Entry entry;
  const auto& machine = *static_cast<ucontext_t*>(context);
  std::optional<PlaceOverride> at_call;
  const auto call = signal == SIGSEGV ? place_of_wild_call(*info, machine) : std::nullopt;
  if (call) at_call.emplace(*call);
  report_here(describe_signal(signal, *info, machine));
  die_of(signal);
}

void on_terminate() {
  std::string what;
  try {
    if (std::current_exception()) throw;
    std::abort();
  } catch (const std::exception& exception) {
    what = std::string(": ") + exception.what();
  } catch (...) {
    what = "";
  }
  const Entry entry;
  report_here(crash("nothing catches the exception thrown here" + what,
                    "Remove its cause, or handle it with try and catch."));
  die_of(SIGABRT);
}

void release_unasked(uint64_t address) {
  query("free", [&](Call& call) {
    call.ask(protocol::Free{address, protocol::Release::by_c_library});
    the<SharedMemory>().release(address);
  });
}

Finding describe_wrong_free(uint64_t address) {
  Finding finding = crash("free or delete is given memory that CUDA allocated",
                          "Release memory from cudaMallocHost with cudaFreeHost, and from "
                          "cudaMallocManaged with cudaFree.");
  const auto buffer = ask_if_possible({}, protocol::FindBuffer{address});
  if (!buffer) return finding;
  finding.buffer = buffer->description;
  // Or it would be reported as a leak too.
  if (buffer->flags && buffer->range.begin == address) release_unasked(address);
  return finding;
}

/// A report that is about a call, not an access.
Finding describe_misuse(std::string_view problem, uint64_t address) {
  if (problem == "double-free") {
    Finding finding = describe_bad_host_access("host code frees", {address, address}, address);
    finding.message = "host code frees the same memory twice";
    return finding;
  }
  if (problem == "bad-free" && the<SharedMemory>().holds(being_freed))
    return describe_wrong_free(being_freed);
  if (problem == "bad-free") {
    return crash("host code frees a pointer that did not come from malloc or new",
                 "Free only the pointer that the allocation returned, and never a local array.");
  }
  if (problem.ends_with("too-big") || problem == "out-of-memory" || problem.ends_with("overflow")) {
    return {.kind = Kind::memory_limit,
            .message = "host code asks for more memory than there is",
            .hint = "Print the size: it may be negative, or a variable that is not set yet."};
  }
  Finding finding = crash("host code misuses memory (" + std::string(problem) + ")",
                          "Check the pointers and sizes on this line.");
  // These are undefined too, but do no harm with the usual C library.
  if (problem.ends_with("overlap") || problem.ends_with("mismatch"))
    finding.severity = Severity::warning;
  return finding;
}

/// The sanitizer names only the first bad byte of a call such as memcpy. Where that is a watched
/// one, this finds the end of its buffer if the call surely passes it.
std::optional<uint64_t> end_passed_by_call(uint64_t watched, uint64_t size) {
  if (size <= protocol::kWidestNumber) return std::nullopt;
  const std::optional<HostObject> object = object_near(watched);
  if (!object || object->freed || !object->range.holds(watched)) return std::nullopt;
  // For one access by a vector, the sanitizer may name the last byte.
  const bool may_be_vector = size <= kWidestAccess || size == 32 || size == 64;
  const bool starts_here = !may_be_vector && valid_host_bytes({watched - 1, watched}) == 0;
  const uint64_t earliest = starts_here ? watched : object->range.begin;
  return size > object->range.end - earliest ? std::optional(object->range.end) : std::nullopt;
}

/// Returns whether the access is an error. The bad bytes are then made valid, so that a loop over
/// them gives one report and not thousands.
bool report_access(uint64_t address, uint64_t size, bool writes) {
  // As in a memset, or a copy of one struct. A loop of them would be too slow.
  static int passes_left = 64;
  if (passes_left > 0 && passes_marks({address, address + size}, writes)) {
    --passes_left;
    return false;
  }
  // For a library call such as memcpy, the sanitizer gives the first bad byte with the whole size.
  const Range access{address, address + (size > kWidestAccess ? 8 : size)};
  const Place place = student_place();
  const bool is_output = !writes && uses_every_byte;
  const protocol::HostAccess watched{is_output ? Range{address, address + 1} : access, writes,
                                     !writes && (size <= protocol::kWidestNumber || is_output)};
  // First, since a watch that fires is taken off.
  const std::optional<uint64_t> passed = end_passed_by_call(address, size);
  uint64_t bad = 0;
  if (check_watches(watched, place) || the<UnsetCells>().host_touches(watched, place)) {
    if (!passed) return false;
    bad = *passed;
  } else {
    bad = address + valid_host_bytes(access);
    if (bad == access.end) return false;
  }
  report_bad_host_access(writes ? "host code writes" : "host code reads", {bad, bad}, bad, place);
  const std::optional<HostObject> object = object_near(bad);
  unpoison(object && object->range.holds(bad) ? object->range : Range{bad, bad + 64});
  return true;
}

void on_sanitizer_report(const char*) {
  const Entry entry;
  const uint64_t address = address_of(__asan_get_report_address());
  const uint64_t size = __asan_get_report_access_size();
  if (size == 0) {
    report_here(describe_misuse(__asan_get_report_description(), address));
  } else if (!report_access(address, size, __asan_get_report_access_type() != 0)) {
    return;
  }
  if (++host_errors == kMaxHostErrors) stop();
}

void on_sanitizer_death() {
  const Entry entry;
  send_summary();
}

void on_malloc(const volatile void* block, size_t size) {
  if (entry_depth == 0) mark_as_unwritten(const_cast<void*>(block), size);
}

/// Sees every free() and delete, to forget what is known of the block.
void on_free(const volatile void* pointer) {
  if (entry_depth > 0) return;
  const uint64_t address = being_freed = address_of(const_cast<const void*>(pointer));
  if (!watches_heap_blocks) return;
  const Entry entry;
  the<UnsetCells>().before_freeing(address);
  if (the<SharedMemory>().is_registered(address)) release_unasked(address);
}

}  // namespace

bool check_watches(const protocol::HostAccess& access, const Place& place) {
  if (const std::optional<Range> stand_in = the<Registry>().unwatch(access.range.begin)) {
    ask_if_possible(place, protocol::UseStandIn{access.range.begin, access.writes,
                                                holds_only_zeros(*stand_in)});
    return true;
  }
  if (!the<Connection>().watches(access.range)) return false;
  ask_if_possible(place, access);
  return true;
}

void report_bad_host_access(const std::string& action, Range access, uint64_t bad,
                            const Place& place) {
  // An index that has left its array goes on through whatever lies behind, freed blocks too.
  const auto earlier = std::ranges::find_if(reported(), [&](const Finding& known) {
    return known.kind == Kind::out_of_bounds && known.place == place;
  });
  Finding finding =
      earlier != reported().end() ? *earlier : describe_bad_host_access(action, access, bad);
  finding.place = place;
  report(std::move(finding));
}

Finding describe_device_pointer_on_host(const std::string& action, uint64_t address) {
  Finding finding{.kind = Kind::device_pointer_on_host,
                  .message = action + " a pointer to device memory",
                  .hint =
                      "Only kernels and CUDA calls can use memory from cudaMalloc. Copy it to a "
                      "host array with cudaMemcpy, and release it with cudaFree."};
  if (const auto buffer = ask_if_possible({}, protocol::FindBuffer{address}))
    finding.buffer = buffer->description;
  return finding;
}

void catch_host_faults() {
  // A stack overflow leaves the handler no room on the thread's own stack.
  static std::array<char, 256 << 10> signal_stack;
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_size = signal_stack.size()};
  ::sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  for (const int signal : kCrashSignals) ::sigaction(signal, &action, nullptr);
  std::set_terminate(on_terminate);

  if (!has_sanitizer()) return;
  const intptr_t nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere >= 0) __sanitizer_set_report_fd(reinterpret_cast<void*>(nowhere));
  __asan_set_error_report_callback(on_sanitizer_report);
  __sanitizer_set_death_callback(on_sanitizer_death);
  __sanitizer_install_malloc_and_free_hooks(on_malloc, on_free);
}

}  // namespace warpgrade::vgpu::host
