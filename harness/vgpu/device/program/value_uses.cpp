#include "vgpu/device/program/value_uses.h"

#include <algorithm>

namespace warpgrade::vgpu {
namespace {

using Writers = std::vector<std::vector<const Instruction*>>;

/// Calls `mark` on each load or atomic whose result can flow into one of `registers`.
template <class Mark>
void trace_back(std::vector<Slot> registers, const Writers& writers, Mark mark) {
  std::vector<bool> seen(writers.size());
  while (!registers.empty()) {
    const Slot slot = registers.back();
    registers.pop_back();
    if (seen[slot]) continue;
    seen[slot] = true;
    for (const Instruction* writer : writers[slot]) {
      if (writer->dependence == Dependence::memory) {
        mark(*writer);
      } else {
        registers.insert(registers.end(), writer->sources.begin(),
                         writer->sources.begin() + writer->source_count);
      }
    }
  }
}

void rule_out_polls(Draft& draft) {
  std::vector<bool> is_read(draft.registers.size());
  for (const std::vector<Instruction>& block : draft.blocks) {
    for (const Instruction& instruction : block) {
      for (int i = 0; i < instruction.source_count; ++i) is_read[instruction.sources[i]] = true;
    }
  }
  for (std::vector<Instruction>& block : draft.blocks) {
    for (Instruction& instruction : block) {
      instruction.may_poll &= instruction.result_count > 1 || is_read[instruction.results[0]];
    }
  }
}

}  // namespace

void note_value_uses(Draft& draft, Code& code) {
  rule_out_polls(draft);
  Writers writers(draft.registers.size());
  std::vector<Slot> conditions;
  std::vector<Slot> expected_by_swaps;
  for (const std::vector<Instruction>& block : draft.blocks) {
    for (const Instruction& instruction : block) {
      for (int i = 0; i < instruction.result_count; ++i) {
        writers[instruction.results[i]].push_back(&instruction);
      }
      if (instruction.flow == Flow::branch) conditions.push_back(instruction.sources[0]);
      if (code.sites[instruction.site].is_swap && instruction.source_count > 1) {
        expected_by_swaps.push_back(instruction.sources[1]);
      }
    }
  }
  std::vector<Site*> tested;
  trace_back(conditions, writers,
             [&](const Instruction& load) { tested.push_back(&code.sites[load.site]); });
  const bool rechecks =
      !expected_by_swaps.empty() ||
      std::ranges::any_of(tested, [](const Site* site) { return site->action == Action::atomic; });
  for (Site* site : tested) {
    site->is_tested = true;
    site->is_rechecked = rechecks;
  }
  trace_back(expected_by_swaps, writers,
             [&](const Instruction& load) { code.sites[load.site].seeds_swap = true; });
}

}  // namespace warpgrade::vgpu
