#include "vgpu/client/runtime.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/error.h"
#include "channel/writer.h"
#include "vgpu/client/executable.h"
#include "vgpu/client/host_time.h"
#include "vgpu/device/core/symbol_names.h"

namespace warpgrade::vgpu::host {
namespace {

/// The sanitizer cannot poison the start of a group of 8 bytes and leave its end valid.
Range whole_groups(Range range) { return {range.begin / 8 * 8, (range.end + 7) / 8 * 8}; }

/// Of pinned and managed memory. Every call looks at each.
constexpr size_t kFreedBuffersKept = 16;

DeviceOptions options_from_environment() {
  DeviceOptions options;
  if (const char* budget = std::getenv("WARPGRADE_BUDGET")) {
    options.instruction_budget = std::strtoull(budget, nullptr, 10);
  }
  return options;
}

void announce(const Finding& finding) {
  if (channel::is_open()) return channel::send(finding);
  std::fprintf(stderr, "%s:%d: %s: %s [%s]\n", finding.place.file.c_str(), finding.place.line,
               finding.severity == Severity::error ? "error" : "warning", finding.message.c_str(),
               std::string(name_of(finding.kind)).c_str());
}

std::string how_to_free(BufferKind kind) {
  return kind == BufferKind::pinned ? "cudaFreeHost" : "cudaFree";
}

}  // namespace

void refuse(cudaError_t code, std::string reason, std::string hint) {
  throw Refusal{
      code,
      Finding{.kind = Kind::api_error, .message = std::move(reason), .hint = std::move(hint)}};
}

void require(bool holds, const char* reason) {
  if (!holds)
    refuse(cudaErrorInvalidValue, reason, "Check this call's arguments, and test what it returns.");
}

std::string bytes_text(uint64_t count) {
  return std::to_string(count) + (count == 1 ? " byte" : " bytes");
}

uint64_t count_kernel_written(const uint8_t* state, uint64_t size) {
  return std::count_if(state, state + size,
                       [](uint8_t byte) { return (byte & kByteKernelWritten) != 0; });
}

Runtime::Runtime() : log(announce), device(log, options_from_environment()) {
  device.memory().is_hosts_own = [](uint64_t address) {
    const std::optional<HostObject> object = host_object_near(address);
    return object && object->range.holds(address);
  };
}

Runtime& runtime() {
  static auto* const instance = new Runtime;
  return *instance;
}

Entry::Entry() {
  ++entry_depth;
  runtime().mutex.lock();
  runtime().lift_watches();
}

Entry::~Entry() {
  if (entry_depth == 1) runtime().lay_watches();
  runtime().mutex.unlock();
  --entry_depth;
}

void begin_call(bool needs_device) {
  stop_if_host_time_is_up();
  runtime().forget_reused_buffers();
  if (needs_device && runtime().sticky_error != cudaSuccess) throw Refusal{runtime().sticky_error};
}

cudaError_t handle_failure(const char* call) {
  Finding fatal{.kind = Kind::unsupported};
  try {
    throw;
  } catch (Refusal& refusal) {
    if (!refusal.finding) return refusal.code;
    Finding& finding = *refusal.finding;
    finding.place = student_place();
    finding.message = std::string(call) + " failed with " + cudaGetErrorName(refusal.code) + ": " +
                      finding.message;
    runtime().log.add(std::move(finding));
    return refusal.code;
  } catch (const Unsupported& unsupported) {
    fatal.message = unsupported.what();
  } catch (const std::bad_alloc&) {
    fatal = {.kind = Kind::memory_limit,
             .message = std::string(call) + " ran out of memory",
             .hint = "Check the sizes that the program allocates."};
  } catch (const std::exception& failure) {
    fatal.message = std::string("the virtual GPU failed: ") + failure.what();
  }
  fatal.place = student_place();
  runtime().log.add(std::move(fatal));
  runtime().stop();
}

Stream& Runtime::stream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) return timeline.default_stream();
  if (handle == cudaStreamPerThread) {
    thread_local const uint64_t own = timeline.create_stream(true).id;
    return *timeline.find_stream(own);
  }
  Stream* found = timeline.find_stream(address_of(handle));
  if (found == nullptr) {
    refuse(
        cudaErrorInvalidResourceHandle, "the stream was never created, or has been destroyed",
        "Call cudaStreamCreate before a stream's first use, and cudaStreamDestroy after its last.");
  }
  return *found;
}

void Runtime::wait_for(const StreamClock& point) {
  timeline.host_waits(point);
  after_wait();
}

void Runtime::wait_for_device() {
  timeline.host_waits_for_all();
  after_wait();
}

void Runtime::after_wait() {
  print_kernel_output();
  sticky_error = kernel_fault;
  if (sticky_error != cudaSuccess) throw Refusal{sticky_error};
}

void Runtime::print_kernel_output() {
  std::fwrite(printed.data(), 1, printed.size(), stdout);
  std::fwrite(assertions.data(), 1, assertions.size(), stderr);
  printed.clear();
  assertions.clear();
}

Buffer* Runtime::any_buffer_at(uint64_t address) {
  const auto& buffers = device.memory().buffers();
  const auto after = buffers.upper_bound(address);
  if (after == buffers.begin()) return nullptr;
  Buffer* buffer = std::prev(after)->second.get();
  return buffer->holds(address, 1) ? buffer : nullptr;
}

Buffer* Runtime::buffer_at(uint64_t address) {
  Buffer* buffer = any_buffer_at(address);
  return buffer != nullptr && !buffer->freed() ? buffer : nullptr;
}

void Runtime::release(Buffer& buffer, const Place& place) {
  const uint64_t address = buffer.address;
  if (is_on_host(buffer)) {
    transfers.result_bytes_returned += count_kernel_written(buffer.state, buffer.size);
    timeline.unwatch({address, address + buffer.size});
    fresh.touch({address, address + buffer.size});
  }
  kernel_written.erase(address);
  const auto host = host_allocations.extract(address);
  if (!host || !host.mapped().owned) return device.memory().release(buffer, place);
  std::free(buffer.bytes);
  buffer.mark_freed(place);
  freed_on_host_.push_back(&buffer);
}

void Runtime::forget_reused_buffers() {
  size_t left = freed_on_host_.size();
  std::erase_if(freed_on_host_, [&](Buffer* buffer) {
    if (left-- <= kFreedBuffersKept && is_freed_block(buffer->address)) return false;
    device.memory().release(*buffer, {});
    return true;
  });
}

uint64_t Runtime::bytes_in_use() {
  uint64_t bytes = device.memory().bytes_in_use();
  for (const Buffer* buffer : freed_on_host_) bytes -= buffer->size;
  return bytes;
}

void Runtime::reset(const Place& place) {
  print_kernel_output();
  timeline.host_waits_for_all();
  std::vector<Buffer*> live;
  for (const auto& [address, buffer] : device.memory().buffers()) {
    const bool allocated = buffer->kind == BufferKind::device || buffer->kind == BufferKind::heap ||
                           host_allocations.contains(address);
    if (allocated && !buffer->freed()) live.push_back(buffer.get());
  }
  for (Buffer* buffer : live) release(*buffer, place);
  reset_at = place;
  program.reset();
  settings = {};
  kernel_fault = sticky_error = cudaSuccess;
}

/// Returns whether this is the host's first use of its stand-in for a device variable.
bool Runtime::check_stand_in(uint64_t address, bool writes, const Place& place) {
  const Variable* variable = program.unwatch(address);
  if (variable == nullptr) return false;
  // Some programs use the stand-in as a host variable of its own, and copy between the two.
  const bool misses_result = !writes && variable->buffer != nullptr &&
                             kernel_written.contains(variable->buffer->address) &&
                             holds_only_zeros(variable->host);
  log.add(
      {.kind = Kind::device_pointer_on_host,
       .severity = misses_result ? Severity::error : Severity::warning,
       .place = place,
       .message = std::string("host code ") + (writes ? "writes" : "reads") +
                  " the device variable '" + variable_name(variable->symbol) +
                  "', but reaches only a stand-in that kernels never see",
       .hint = writes ? "Set it with cudaMemcpyToSymbol." : "Fetch it with cudaMemcpyFromSymbol."});
  return true;
}

bool Runtime::check_host_access(Range range, bool writes, const Place& place) {
  if (check_stand_in(range.begin, writes, place) || fresh.touch(range)) return true;
  if (const PendingTouch* work = timeline.clash_with_host(range, writes)) {
    const uint64_t first = std::max(range.begin, work->range.begin);
    const Buffer* buffer = buffer_at(first);
    const uint8_t used =
        work->mode == Touch::read ? kByteInputRead | kByteKernelWritten : kByteKernelWritten;
    const bool sure =
        work->dense || (buffer != nullptr && (buffer->state[first - buffer->address] & used) != 0);
    // The host's write may be an atomic too, which is how the two are meant to share a counter.
    const bool may_be_atomic = writes && work->mode == Touch::atomic;
    log.add({.kind = Kind::missing_sync,
             .severity = sure && !may_be_atomic ? Severity::error : Severity::warning,
             .place = place,
             .message = std::string("the host ") + (writes ? "writes" : "reads") + " memory that " +
                        work->work + " may still be " +
                        (work->mode == Touch::read ? "reading" : "writing"),
             .hint = "Launches and asynchronous copies return before their work is done. Call "
                     "cudaDeviceSynchronize or cudaStreamSynchronize before this line.",
             .related = {{work->place, "started here"}},
             .buffer = buffer != nullptr ? std::optional(buffer->describe()) : std::nullopt});
  }
  // One look at each piece of work is enough, and a sanitizer report for every access is slow.
  const bool pending = timeline.unwatch(whole_groups(range));
  return returned.host_touches(range, writes) || pending;
}

void Runtime::lift_watches() {
  for (const Range& range : laid_) unpoison(range);
  laid_.clear();
}

void Runtime::lay_watches() {
  laid_ = timeline.watched();
  for (Range& range : laid_) {
    if (is_managed_variable(reinterpret_cast<void*>(range.begin))) {
      range = whole_groups(range);  // it shares its last group with nothing
    } else if (const Buffer* buffer = buffer_at(range.begin)) {
      range.end = std::min(whole_groups(range).end, buffer->address + buffer->size);
    }
  }
  for (const std::vector<Range>& more : {returned.watched(), fresh.watched(), program.watched()})
    laid_.insert(laid_.end(), more.begin(), more.end());
  for (const Range& range : laid_) poison(range);
}

void Runtime::send_summary() {
  Profile profile{device.kernel_profiles(), transfers};
  profile.transfers.input_bytes_read = device.input_bytes_read();
  for (const auto& [address, buffer] : device.memory().buffers()) {
    if (is_on_host(*buffer) && !buffer->freed())
      profile.transfers.result_bytes_returned += count_kernel_written(buffer->state, buffer->size);
  }
  channel::send(profile);
  for (const Finding& finding : log.findings()) {
    if (finding.count > 1) channel::send(finding);
  }
}

void Runtime::report_leaks() {
  for (const auto& [address, buffer] : device.memory().buffers()) {
    const auto host = host_allocations.find(address);
    const bool owned = buffer->kind == BufferKind::device ||
                       (host != host_allocations.end() && host->second.owned);
    if (!owned || buffer->freed()) continue;
    log.add(
        {.kind = Kind::leak,
         .severity = Severity::warning,
         .place = buffer->allocated_at,
         .message = "the memory allocated here (" + bytes_text(buffer->size) + ") is never freed",
         .hint = "Call " + how_to_free(buffer->kind) + " when you have finished with it.",
         .buffer = buffer->describe()});
  }
}

void Runtime::finish() {
  if (!printed.empty()) {
    log.add(
        {.kind = Kind::missing_sync,
         .severity = Severity::warning,
         .place = printed_at,
         .message =
             "the program ends without waiting for this kernel, so a GPU may lose what it prints",
         .hint = "Call cudaDeviceSynchronize after the launch."});
  }
  print_kernel_output();
  // After a kernel's fault cudaFree fails, so the program could not have freed anything.
  if (kernel_fault == cudaSuccess) report_leaks();
  send_summary();
}

void Runtime::stop() {
  send_summary();
  print_kernel_output();
  std::fflush(stdout);
  ::_exit(EXIT_FAILURE);
}

}  // namespace warpgrade::vgpu::host
