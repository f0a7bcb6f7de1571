// What a GPU's driver gives to kernels: printf, assert, malloc, free and launches.

#include <fmt/ranges.h>

#include <algorithm>

#include "vgpu/device/isa/access.h"
#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/printf.h"

namespace warpgrade::vgpu {
namespace {

/// A GPU's printf buffer is bounded too.
constexpr size_t kMaxPrintedBytes = 16 << 20;
constexpr size_t kMaxStringBytes = 1 << 12;

/// One thread's view of memory. A bad address reads as zero.
struct ThreadMemory {
  Context& context;
  int lane;

  uint64_t read(uint64_t address, uint32_t size) const {
    Region region;
    const int64_t offset = locate(context, Space::generic, address, 0, region);
    if (region.bytes == nullptr || offset < 0 || offset > int64_t{region.size} - size) return 0;
    const size_t stack = region.space == Space::local ? lane * context.launch.stack_bytes : 0;
    uint64_t value = 0;
    std::memcpy(&value, region.bytes + stack + offset, size);
    return value;
  }

  std::string string_at(uint64_t address) const {
    if (address == 0) return "(null)";
    std::string text;
    while (text.size() < kMaxStringBytes) {
      const auto c = static_cast<char>(read(address++, 1));
      if (c == '\0') break;
      text += c;
    }
    return text;
  }
};

uint64_t argument(const Instruction& call, Row* rows, int index, int lane) {
  return wides(rows, call.sources[index])[lane];
}

void run_printf(const Instruction& call, Row* rows, Mask lanes, Context& context) {
  std::string& printed = context.launch.result.printed;
  for (const int lane : EachLane{lanes}) {
    const ThreadMemory memory{context, lane};
    uint64_t cursor = argument(call, rows, 1, lane);
    uint64_t count = 0;
    const auto next = [&](uint32_t size) {
      ++count;
      cursor = align_up(cursor, size) + size;
      Region region;
      const int64_t offset = locate(context, Space::generic, cursor - size, 0, region);
      context.observer.on_printed(context, {&call, lane, region, offset, size});
      return memory.read(cursor - size, size);
    };
    if (printed.size() < kMaxPrintedBytes) {
      printed += format_printf(memory.string_at(argument(call, rows, 0, lane)),
                               {next, [&](uint64_t address) { return memory.string_at(address); }});
    }
    wides(rows, call.results[0])[lane] = count;
  }
}

void run_assertion_failure(const Instruction& call, Row* rows, Mask lanes, Context& context) {
  std::string first_condition;
  for (const int lane : EachLane{lanes}) {
    const auto text = [&](int index) {
      return ThreadMemory{context, lane}.string_at(argument(call, rows, index, lane));
    };
    const Triple thread = unflatten(context.warp->thread(lane), context.launch.request.block);
    context.launch.result.assertions +=
        fmt::format("{}:{}: {}: block: [{}], thread: [{}] Assertion `{}` failed.\n", text(1),
                    argument(call, rows, 2, lane), text(3), fmt::join(context.block->index, ","),
                    fmt::join(thread, ","), text(0));
    if (first_condition.empty()) first_condition = text(0);
  }
  throw Stop{LaunchStatus::assertion_failed, call.site, first_lane(lanes), first_condition};
}

void run_malloc(const Instruction& call, Row* rows, Mask lanes, Context& context) {
  Memory& memory = context.launch.memory;
  const Place& place = context.site(call.site).place;
  const uint64_t limit = context.launch.request.heap_limit;
  for (const int lane : EachLane{lanes}) {
    const uint64_t size = argument(call, rows, 0, lane);
    const bool fits = size <= limit - std::min(limit, memory.heap_bytes_in_use());
    const Buffer* buffer = fits ? memory.allocate(BufferKind::heap, size, place) : nullptr;
    if (!fits && memory.heap_ran_out_at.line == 0) memory.heap_ran_out_at = place;
    wides(rows, call.results[0])[lane] = buffer == nullptr ? 0 : buffer->address;
  }
}

void run_free(const Instruction& call, Row* rows, Mask lanes, Context& context) {
  Memory& memory = context.launch.memory;
  for (const int lane : EachLane{lanes}) {
    const uint64_t address = argument(call, rows, 0, lane);
    if (address == 0) continue;
    Buffer* buffer = memory.nearest(address);
    if (buffer == nullptr || buffer->address != address || buffer->kind != BufferKind::heap ||
        buffer->freed()) {
      throw Stop{LaunchStatus::trapped, call.site, lane,
                 "frees memory that is already free, or that malloc in a kernel did not return"};
    }
    memory.release(*buffer, context.site(call.site).place);
  }
}

void run_child_launch(const Instruction& call, Row* rows, Mask lanes, Context& context) {
  constexpr uint64_t kMostBytes = 4096 + sizeof(ChildLaunch::Shape);
  constexpr size_t kMostChildren = 1 << 17;
  Launch& launch = context.launch;
  for (const int lane : EachLane{lanes}) {
    const uint64_t kernel = argument(call, rows, 0, lane) - kFunctionWindow;
    const uint64_t size = argument(call, rows, 2, lane);
    if (kernel >= launch.code.functions.size() || size < sizeof(ChildLaunch::Shape) ||
        size > kMostBytes || launch.result.children.size() == kMostChildren) {
      throw Stop{LaunchStatus::unsupported, call.site, lane,
                 "this many launches from one kernel, or one this large"};
    }
    std::string bytes;
    for (uint64_t i = 0; i < size; ++i)
      bytes +=
          static_cast<char>(ThreadMemory{context, lane}.read(argument(call, rows, 1, lane) + i, 1));
    ChildLaunch child{launch.code.functions[kernel].source->name,
                      {},
                      bytes.substr(sizeof child.shape),
                      context.site(call.site).place};
    std::memcpy(&child.shape, bytes.data(), sizeof child.shape);
    launch.result.children.push_back(std::move(child));
  }
}

void run_service(const Instruction& call, Row* rows, Mask lanes, Context& context) {
  context.launch.is_self_contained = false;
  options_of<Handler>(call)(call, rows, lanes, context);
}

struct Service {
  std::string_view name;
  Handler run;
  size_t arguments;
};

constexpr auto kServices = std::to_array<Service>({
    {"vprintf", run_printf, 2},
    {"__assertfail", run_assertion_failure, 5},
    {"malloc", run_malloc, 1},
    {"free", run_free, 1},
    {"__wg_launch_child", run_child_launch, 3},
});

}  // namespace

bool emit_service_call(Decoding& d, const std::string& name, std::span<const ptx::Operand> results,
                       std::span<const ptx::Operand> arguments) {
  const auto* service = std::ranges::find(kServices, name, &Service::name);
  if (service == kServices.end()) return false;
  d.require(arguments.size() == service->arguments);
  Instruction call{
      .run = run_service,
      .results = {results.empty() ? d.temporary(kWideType) : d.result(results[0], kWideType)},
      .dependence = Dependence::none,
      .result_count = 1,
      .options = pack_options(service->run),
      .site = d.add_site()};
  for (const ptx::Operand& each : arguments)
    call.sources[call.source_count++] = d.source(each, kWideType);
  d.draft().append(call);
  return true;
}

}  // namespace warpgrade::vgpu
