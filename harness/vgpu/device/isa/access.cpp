#include "vgpu/device/isa/access.h"

#include "vgpu/device/isa/families.h"
#include "vgpu/device/isa/offsets.h"
#include "vgpu/device/isa/regular_access.h"

namespace warpgrade::vgpu {
namespace {

/// GPUs map memory in large pages, so a small overrun does not fault. Beyond these, one would.
constexpr int64_t kSilentGlobalOverrun = 2 << 20;
constexpr int64_t kSilentOnChipOverrun = 48 << 10;

std::optional<BadAccess::Problem> problem_with(const Access& access, uint64_t address,
                                               int64_t offset) {
  using enum BadAccess::Problem;
  if (offset < 0 || offset >= int64_t{access.region.size}) return outside;
  if (access.region.bytes == nullptr) return freed;
  if ((address & (access.size - 1)) != 0) return misaligned;
  if (access.action != Action::load && is_read_only(access.region)) return read_only;
  if (offset + access.size > access.region.size) return outside;
  return std::nullopt;
}

/// A wide access that starts on an array's last elements must still reach them, as it does on a
/// GPU, or a right answer would turn wrong. The host's memory has no padding to take the rest.
bool ends_in_padding(const Access& access, int64_t offset) {
  const Region& region = access.region;
  if (offset < 0 || offset >= int64_t{region.size} || region.bytes == nullptr) return false;
  if (access.size > kPaddingBytes) return false;
  return region.buffer != nullptr ? !is_on_host(*region.buffer) : region.space == Space::shared;
}

[[gnu::noinline]] void reject_access(const BadAccess& bad, Context& context) {
  context.observer.on_bad_access(context, bad);
  const SiteId site = bad.instruction->site;
  if (bad.problem == BadAccess::Problem::misaligned)
    throw Stop{LaunchStatus::misaligned_address, site, bad.lane};
  const Region& region = bad.region;
  const int64_t reach = region.buffer != nullptr ? kSilentGlobalOverrun : kSilentOnChipOverrun;
  const bool is_mapped = (region.bytes != nullptr || region.buffer != nullptr) &&
                         bad.offset > -reach && bad.offset < region.size + reach;
  if (!is_mapped || bad.problem == BadAccess::Problem::read_only) {
    throw Stop{LaunchStatus::illegal_address, site, bad.lane};
  }
}

/// Each lane's offset is into its own stack. From here on they are into the warp's, which is then
/// the region.
void spread_over_stacks(Access& access, uint32_t stack_bytes) {
  for (int lane = 0; lane < kWarpSize; ++lane) access.offsets[lane] += lane * stack_bytes;
  access.region.size = kWarpSize * stack_bytes;
  access.end += (kWarpSize - 1) * stack_bytes;
}

}  // namespace

Space take_space(Decoding& d) {
  if (d.take("global") || d.take("const")) return Space::global;
  if (d.take("shared") || d.take("shared::cta")) return Space::shared;
  if (d.take("local")) return Space::local;
  if (d.take("param")) return d.draft().is_kernel ? Space::parameter : Space::local;
  return Space::generic;
}

void take_ordering(Decoding& d) {
  // .volatile alone says nothing: instrument_ir adds it to every access of the source.
  d.take_one_of({"volatile", "weak"});
  const bool block_only = d.take_one_of({"cta", "gpu", "sys"}) == 0;
  const std::optional<int> order = d.take_one_of({"relaxed", "acquire", "release", "acq_rel"});
  d.site().is_block_scoped = block_only;
  if (order) d.site().is_volatile = true;
  d.site().acquires = order == 1 || order == 3;
  if (order >= 2) emit_fence(d, block_only);
  d.take("nc");
  d.take_one_of({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  d.take_all_starting("L1::");
  d.take_all_starting("L2::");
}

Instruction access_instruction(Decoding& d, Action action, Space space, size_t index, Type type) {
  const ptx::Operand& address = d.operand(index);
  d.require(address.kind == ptx::Operand::Kind::address && !type.is_predicate());
  d.site().action = action;
  Instruction instruction{.dependence = Dependence::memory,
                          .source_count = 1,
                          .offset = static_cast<int64_t>(address.bits),
                          .site = d.add_site(),
                          .space = space,
                          .element_bytes = type.bytes};
  const std::optional<Binding> binding = d.find(address.name);
  if (address.name.empty()) {
    instruction.sources[0] = d.draft().constant(Width::wide, 0);
  } else if (binding && binding->kind == Binding::Kind::stack) {
    instruction.sources[0] = kFrameAddressSlot;
    instruction.offset = static_cast<int64_t>(address.bits + binding->value);
    instruction.space = Space::local;
  } else {
    instruction.sources[0] = d.source(ptx::Operand{.name = address.name}, kWideType);
    if (binding && binding->kind == Binding::Kind::address) instruction.space = binding->space;
  }
  return instruction;
}

int64_t locate(Context& context, Space space, uint64_t address, SiteId site, Region& region) {
  if (space == Space::generic) {
    space = space_of(address);
    address -= window_of(space);
  }
  // Only global addresses have more than 32 bits.
  const auto low = static_cast<uint32_t>(address);
  if (space == Space::shared) return locate_shared(context, low, region);
  if (space == Space::global) return locate_global(context.launch, address, site, region);
  if (space == Space::parameter) {
    std::vector<std::byte>& parameters = context.launch.parameters;
    region = {space, static_cast<uint32_t>(parameters.size()), 0, parameters.data()};
  } else {
    const Function& function = *context.frame->function;
    const uint32_t top =
        context.frame->stack_offset + function.frame_bytes + function.argument_bytes;
    region = {space, top, static_cast<uint32_t>(address >> 32) % kLocalTags, context.warp->stack};
  }
  return int64_t{low} - kStackOrigin;
}

[[gnu::flatten]] bool next_access(const Instruction& instruction, Row* rows, Mask& lanes,
                                  Context& context, Access& access) {
  static const OffsetFinder find = best_offset_finder();
  const uint64_t* bases = wides(rows, instruction.sources[0]);
  const int first = first_lane(lanes);
  const uint64_t address = bases[first] + instruction.offset;
  const int64_t offset =
      locate(context, instruction.space, address, instruction.site, access.region);
  access.instruction = &instruction;
  access.size = instruction.element_bytes * instruction.elements;
  access.action = context.site(instruction.site).action;
  Mask candidates = lanes;
  if (const auto problem = problem_with(access, address, offset)) [[unlikely]] {
    reject_access({&instruction, *problem, first, address, access.size, access.region, offset},
                  context);
    candidates = lane_bit(first);
    lanes &= ~candidates;
    if (!ends_in_padding(access, offset)) return false;
    access.region.size = offset + access.size;
  }
  find(bases, candidates, offset, access);
  access.pattern = nullptr;
  if (access.region.space == Space::local) {
    spread_over_stacks(access, context.launch.stack_bytes);
  } else {
    access.pattern =
        context.patterns.recognise(context.patterns.habits[instruction.site], access.offsets,
                                   access.lowest, access.lanes, access.size);
  }
  context.observer.on_access(context, access);
  lanes &= ~access.lanes;
  return true;
}

void note_poll(const Access& access, Context& context) {
  const SiteId site = access.instruction->site;
  uint64_t digest = uint64_t{site} << 32 | access.lanes;
  for (const int lane : EachLane{access.lanes}) {
    uint64_t value = 0;
    std::memcpy(&value, access.region.bytes + access.offsets[lane], std::min(access.size, 8U));
    digest =
        (std::rotl(digest, 23) ^ value ^ uint64_t{access.offsets[lane]} << 32) * 0x9e3779b97f4a7c15;
  }
  Warp& warp = *context.warp;
  uint64_t& recent = warp.recent_polls[site % warp.recent_polls.size()];
  warp.repeated_polls = recent == digest ? warp.repeated_polls + 1 : 0;
  recent = digest;
  // A value that no branch tests may still reach one through memory, but that is far less likely.
  if (warp.repeated_polls >= (context.site(site).is_tested ? 1 : 64)) {
    warp.spinning = true;
    warp.spin_site = site;
  }
}

}  // namespace warpgrade::vgpu
