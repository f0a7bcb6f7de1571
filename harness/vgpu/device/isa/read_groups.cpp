#include "vgpu/device/isa/read_groups.h"

#include <algorithm>

#include "vgpu/device/isa/access.h"
#include "vgpu/device/isa/lane_values.h"
#include "vgpu/device/isa/regular_access.h"

namespace warpgrade::vgpu {
namespace {

/// The least and the most that a group's loads add to the address of its first.
struct GroupReach {
  int32_t least;
  int32_t most;
};

template <class T>
[[gnu::noinline]] void load_alone(const Instruction& load, Row* rows, Mask lanes,
                                  Context& context) {
  static const Handler run = plain_load_handler(type_of<T>());
  run(load, rows, lanes, context);
}

template <class T>
[[gnu::always_inline]] inline void run_later_read(const Instruction& load, Row* rows, Mask lanes,
                                                  Context& context) {
  const PatternTable::Habit& group = context.patterns.habits[load.target];
  if (group.granted == nullptr) return load_alone<T>(load, rows, lanes, context);
  const int32_t step = options_of<GroupReach>(load).least;
  read_lanes<T>(load, rows, lanes, group.granted + step, group.latest->deltas.data(),
                group.latest->eights);
}

template <class T>
[[gnu::always_inline]] inline void run_first_read(const Instruction& load, Row* rows, Mask lanes,
                                                  Context& context) {
  const auto [least, most] = options_of<GroupReach>(load);
  const std::byte*& granted = context.patterns.habits[load.site].granted;
  granted = nullptr;
  Access access;
  if (!find_regular_access(load, Action::load, rows, lanes, context, access))
    return load_alone<T>(load, rows, lanes, context);
  const std::byte* bytes = access.region.bytes + access.lowest;
  if (int64_t{access.lowest} + least >= 0 && int64_t{access.end} + most <= access.region.size &&
      context.observer.on_read_group(context, access)) {
    granted = bytes;
  } else {
    context.observer.on_access(context, access);
  }
  read_lanes<T>(load, rows, lanes, bytes, access.pattern->deltas.data(), access.pattern->eights);
}

bool is_plain_load(const Instruction& instruction) {
  return !instruction.may_poll && (instruction.run == plain_load_handler(kWordType) ||
                                   instruction.run == plain_load_handler(kWideType));
}

bool overwrites(const Instruction& instruction, Slot row) {
  const auto* end = instruction.results.begin() + instruction.result_count;
  return std::find(instruction.results.begin(), end, row) != end;
}

/// The loads that may join `first`. A function's code ends with an instruction that ends the
/// search.
std::vector<Instruction*> later_reads(Instruction& first) {
  constexpr int64_t kFarthest = 1 << 20;
  constexpr int kLongestSearch = 1 << 10;
  std::vector<Instruction*> loads;
  for (Instruction* at = &first;
       !overwrites(*at, first.sources[0]) && at - &first < kLongestSearch;) {
    ++at;
    const bool is_taken = at->run == best_version<&run_later_read<uint32_t>>() ||
                          at->run == best_version<&run_later_read<uint64_t>>();
    if (!at->is_pure() && !is_taken && !is_plain_load(*at)) break;
    if (at->run != first.run || at->sources[0] != first.sources[0] || at->space != first.space ||
        at->elements != first.elements)
      continue;
    const auto step = static_cast<int64_t>(static_cast<uint64_t>(at->offset) - first.offset);
    if (step > -kFarthest && step < kFarthest && step % (first.element_bytes * first.elements) == 0)
      loads.push_back(at);
  }
  return loads;
}

template <class T>
void form_group(Instruction& first) {
  GroupReach reach{};
  Instruction* previous = &first;
  for (Instruction* load : later_reads(first)) {
    const auto step = static_cast<int32_t>(load->offset - first.offset);
    reach = {std::min(reach.least, step), std::max(reach.most, step)};
    load->run = best_version<&run_later_read<T>>();
    load->options = pack_options(GroupReach{step, step});
    load->target = first.site;
    previous->otherwise = load - previous;
    previous = load;
  }
  first.run = best_version<&run_first_read<T>>();
  first.options = pack_options(reach);
}

}  // namespace

void group_shared_reads(std::vector<Instruction>& code) {
  for (Instruction& instruction : code) {
    if (instruction.space != Space::shared || !is_plain_load(instruction)) continue;
    instruction.element_bytes == 4 ? form_group<uint32_t>(instruction)
                                   : form_group<uint64_t>(instruction);
  }
}

}  // namespace warpgrade::vgpu
