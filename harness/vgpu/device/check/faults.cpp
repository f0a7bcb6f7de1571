#include "vgpu/device/check/faults.h"

#include <fmt/core.h>

#include "base/text.h"
#include "vgpu/device/check/access_causes.h"
#include "vgpu/device/check/library_code.h"

namespace warpgrade::vgpu {
namespace {

struct Wording {
  std::string message;
  std::string hint;
};

bool has_region(const BadAccess& access) {
  return access.region.bytes != nullptr || access.region.buffer != nullptr;
}

/// Linux puts a process's heap, stack and libraries above the device range, and a program that is
/// not position independent near the bottom.
bool looks_like_host_address(uint64_t address) {
  return (address >= kDeviceRangeEnd && address < uint64_t{1} << 48) ||
         (address >= 0x40'0000 && address < 0x1000'0000);
}

Kind kind_of(const BadAccess& access) {
  if (access.problem == BadAccess::Problem::misaligned) return Kind::misaligned;
  if (is_dangling(access.address)) return Kind::use_after_free;
  if (access.region.buffer != nullptr && access.region.buffer->freed()) return Kind::use_after_free;
  const bool is_host = !has_region(access) && access.region.space == Space::global &&
                       looks_like_host_address(access.address);
  return is_host ? Kind::host_pointer_on_device : Kind::out_of_bounds;
}

Wording word_stray_pointer(const BadAccess& access, std::string_view verb) {
  if (is_dangling(access.address)) {
    return {fmt::format("the kernel {} a local variable of a function that has returned", verb),
            kDanglingHint};
  }
  if (kind_of(access) == Kind::host_pointer_on_device) {
    return {
        fmt::format("the kernel {} host memory, which the GPU cannot reach", verb),
        "Pass the kernel the pointer that cudaMalloc gave you, not the host array, and copy the "
        "data over with cudaMemcpy."};
  }
  if (access.region.space == Space::shared) {
    return {fmt::format("the kernel {} shared memory far outside any of its arrays", verb),
            "Check the index: it may be negative, never set, or a global index where a thread's "
            "index within its block was meant."};
  }
  return {fmt::format(
              "the kernel {} through {}", verb,
              access.address < 0x40'0000 ? "a null pointer" : "a pointer that was never allocated"),
          "Check that cudaMalloc was called for this pointer, with its address (&pointer), and "
          "that it succeeded."};
}

std::string hint_for_overrun(const Launch& launch, const BadAccess& access) {
  const Region& region = access.region;
  if (region.space == Space::local) return kLocalHint;
  if (region.space == Space::shared && launch.shared_arrays[region.array].id == kDynamicSharedId) {
    return "An extern __shared__ array has the size, in bytes, that the launch gives as its third "
           "value: kernel<<<grid, block, count * sizeof(type)>>>.";
  }
  if (access.offset < 0 || access.offset > INT32_MAX) {
    return "The index is negative for this thread. Guard the edge, and mind that threadIdx and "
           "blockIdx are unsigned, so subtracting from them wraps around.";
  }
  if (region.space == Space::shared) {
    return "Compare the array's size with the block's shape and with the largest index used.";
  }
  if (region.size % access.size != 0 && access.size <= sizeof(double))
    return "An allocation's size is in bytes: the number of elements times sizeof one.";
  return "Guard the access with a test such as `if (i < n)`, since the last block usually has "
         "spare threads. If it has a guard, check that the allocation's size is in bytes, and the "
         "order of the launch's arguments.";
}

Wording word_overrun(const Launch& launch, const BadAccess& access, std::string_view verb) {
  const std::string buffer = mention(describe(launch, access.region));
  const int64_t size = access.size;
  const bool whole_elements = access.offset % size == 0 && access.region.size % size == 0 &&
                              access.region.space != Space::local;
  return {whole_elements
              ? fmt::format("the kernel {} element {} of {}, which holds {} of {}", verb,
                            access.offset / size, buffer,
                            counted(access.region.size / size, "element"), counted(size, "byte"))
              : fmt::format("the kernel {} {} at offset {} of {}, which holds {}", verb,
                            counted(size, "byte"), access.offset, buffer,
                            counted(access.region.size, "byte")),
          hint_for_overrun(launch, access)};
}

Wording word_bad_access(const Context& context, const BadAccess& access) {
  const std::string_view verb = verb_for(context.site(access.instruction->site).action);
  if (!has_region(access)) return word_stray_pointer(access, verb);
  const std::string buffer = mention(describe(context.launch, access.region));
  if (kind_of(access) == Kind::use_after_free) {
    return {fmt::format("the kernel {} {} after it was freed", verb, buffer),
            "Free the buffer only after the last kernel that uses it."};
  }
  if (access.problem == BadAccess::Problem::misaligned) {
    return {fmt::format("the kernel {} {} bytes at offset {} of {}, and that address is not a "
                        "multiple of {}",
                        verb, access.size, access.offset, buffer, access.size),
            "A pointer that is cast to a wider type must point at a multiple of that type's size."};
  }
  if (access.problem == BadAccess::Problem::read_only) {
    return {fmt::format("the kernel {} {}, which kernels can only read", verb, buffer),
            "Write it from the host with cudaMemcpyToSymbol, or use global memory."};
  }
  Wording wording = word_overrun(context.launch, access, verb);
  if (is_library_code(context.site(access.instruction->site))) {
    wording.hint =
        "Each range that this call reads or writes must fit its vector or buffer. An output is not "
        "made longer for you.";
  }
  return wording;
}

/// The lanes that ran the instruction with the faulty one, and where they went near its region.
WarpAccess drawing_of_fault(const Context& context, const BadAccess& bad) {
  constexpr int64_t kNear = int64_t{1} << 36;
  WarpAccess drawing = start_drawing(context, bad.instruction->site, bad.region.space, bad.size);
  const uint64_t* bases = wides(context.frame->rows.data(), bad.instruction->sources[0]);
  for (const Path& path : context.warp->paths) {
    for (const int lane : EachLane{has_lane(path.lanes, bad.lane) ? path.lanes : 0}) {
      const auto step = static_cast<int64_t>(bases[lane] - bases[bad.lane]);
      if (step < -kNear || step > kNear) continue;
      drawing.threads.push_back(context.warp->thread(lane));
      drawing.offsets.push_back(bad.offset + step);
    }
  }
  return drawing;
}

/// A warp with few threads costs as much as a full one.
std::string hint_for_shape(const LaunchRequest& request) {
  const uint64_t threads = volume(request.block);
  if (threads >= kWarpSize || volume(request.grid) < kWarpSize) return {};
  return fmt::format(" It has {} of only {}: a launch is <<<blocks, threads>>>.",
                     counted(volume(request.grid), "block"), counted(threads, "thread"));
}

std::pair<Kind, Wording> word_stop(const Stop& stop) {
  switch (stop.status) {
    case LaunchStatus::assertion_failed:
      return {Kind::crash,
              {fmt::format("the assertion `{}` failed in a kernel", stop.detail),
               "Work out why the condition is false for this thread."}};
    case LaunchStatus::stack_overflow:
      return {
          Kind::crash,
          {"the kernel's calls nest too deeply for a thread's stack",
           "Check that the recursion has a base case that every thread reaches. If it has, raise "
           "the limit with cudaDeviceSetLimit(cudaLimitStackSize, bytes)."}};
    case LaunchStatus::deadlock:
      return {Kind::deadlock,
              {"the kernel waits here for a value that no running thread will ever write",
               "Check that the lock is released, or the flag is set, on every path. A block can "
               "wait only for blocks that fit on the GPU at the same time."}};
    case LaunchStatus::out_of_budget:
      return {Kind::timeout,
              {"the kernel was still running here when its instruction budget ran out",
               "Check that this loop ends for every thread: its step must not be zero and its "
               "condition must turn false. If it does end, the kernel does far too much work."}};
    case LaunchStatus::unsupported:
      return {Kind::unsupported,
              {"the virtual GPU does not support " + stop.detail,
               "This is no fault of the program. Use --backend gpu on a machine with a GPU."}};
    default:
      return {stop.kind,
              {"the kernel " + (stop.detail.empty() ? "executes a trap" : stop.detail),
               "Check the pointers and conditions on this line. A function that ends "
               "without returning its value can also cause this."}};
  }
}

}  // namespace

void report_bad_access(Reporter& reporter, const Context& context, const BadAccess& access) {
  const SiteId site = access.instruction->site;
  reporter.report(kind_of(access), Severity::error, site, 0, [&] {
    auto [message, hint] = word_bad_access(context, access);
    Finding finding = finding_at(context, site, context.warp->thread(access.lane),
                                 std::move(message), std::move(hint));
    if (has_region(access)) finding.buffer = describe(context.launch, access.region);
    if (std::optional<AccessCause> cause = cause_of(reporter, context, access, kind_of(access))) {
      finding.message += cause->because;
      finding.hint = std::move(cause->hint);
      if (cause->related) finding.related.push_back(std::move(*cause->related));
    }
    if (access.region.bytes != nullptr &&
        (access.region.space == Space::global || access.region.space == Space::shared))
      finding.accesses.push_back(drawing_of_fault(context, access));
    if (is_dangling(access.address)) {
      if (const SiteId origin = dangling_site(access.address);
          origin < context.launch.code.sites.size())
        finding.related.push_back({place_of(context, origin), "its address is returned here"});
    } else if (kind_of(access) == Kind::use_after_free) {
      finding.related.push_back({access.region.buffer->freed_at, "freed here"});
    }
    if (kind_of(access) == Kind::host_pointer_on_device) {
      finding.related.push_back({context.launch.request.place, "launched here"});
    }
    return finding;
  });
}

void report_local_index(Reporter& reporter, const Context& context, const Instruction& check,
                        Mask lanes) {
  for (const int lane : EachLane{lanes}) {
    reporter.report(Kind::out_of_bounds, Severity::error, check.site, 0, [&] {
      Row* rows = context.frame->rows.data();
      return finding_at(context, check.site, context.warp->thread(lane),
                        fmt::format("the kernel uses element {} of a local array that holds {}",
                                    static_cast<int64_t>(wides(rows, check.sources[0])[lane]),
                                    counted(wides(rows, check.sources[1])[lane], "element")),
                        kLocalHint);
    });
  }
}

void report_stop(Reporter& reporter, const Context& context, const Stop& stop) {
  const bool follows_bad_access =
      stop.status == LaunchStatus::misaligned_address ||
      (stop.status == LaunchStatus::illegal_address && stop.detail.empty());
  if (follows_bad_access) return;
  std::pair<Kind, Wording> worded = word_stop(stop);
  if (stop.status == LaunchStatus::out_of_budget)
    worded.second.hint += hint_for_shape(context.launch.request);
  reporter.report(worded.first, Severity::error, stop.site, 0, [&] {
    return finding_at(context, stop.site, context.warp->thread(stop.lane), worded.second.message,
                      worded.second.hint);
  });
}

}  // namespace warpgrade::vgpu
