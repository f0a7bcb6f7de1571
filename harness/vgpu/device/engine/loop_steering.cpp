// A backward slice from the branches that leave the loop: the instructions whose results they
// depend on, and the branches that decide whether those run.

#include "vgpu/device/engine/loop_steering.h"

#include <algorithm>

namespace warpgrade::vgpu {
namespace {

/// The search takes quadratic time.
constexpr uint32_t kLongestSlicedLoop = 4000;

bool writes_row(const Instruction& instruction, Slot row) {
  const auto* end = instruction.results.begin() + instruction.result_count;
  return std::find(instruction.results.begin(), end, row) != end;
}

bool has_targets(const Instruction& instruction) {
  return instruction.flow == Flow::jump || instruction.flow == Flow::branch;
}

class LoopSlice {
 public:
  LoopSlice(const Function& function, uint32_t header, uint32_t latch)
      : code_(function.code), header_(header), latch_(latch), is_member_(latch + 1) {}

  LoopSteering steering() && {
    for (bool grew = true; grew;) {
      grew = false;
      for (uint32_t at = header_; at <= latch_; ++at) {
        if (code_[at].flow != Flow::branch || is_member_[at] || !decides_anything(at)) continue;
        add(at);
        grew = true;
      }
    }
    return {basis(), std::move(rows_)};
  }

 private:
  /// False if both ways from the branch meet again, in this lap, without passing a member.
  bool decides_anything(uint32_t branch) const {
    uint32_t begin = branch;
    uint32_t end = branch + 1;
    for (uint32_t at = begin; at < end; ++at) {
      if (is_member_[at]) return true;
      const Instruction& instruction = code_[at];
      if (!has_targets(instruction)) continue;
      const bool branches = instruction.flow == Flow::branch;
      for (const uint32_t to :
           {instruction.target, branches ? instruction.otherwise : instruction.target}) {
        if (to <= header_ || to > latch_) return true;
        end = std::max(end, to);
        if (to >= begin) continue;
        begin = to;
        at = begin - 1;
      }
    }
    return false;
  }

  void add(uint32_t first) {
    for (std::vector<uint32_t> pending{first}; !pending.empty();) {
      const uint32_t at = pending.back();
      pending.pop_back();
      if (is_member_[at]) continue;
      is_member_[at] = true;
      for (int i = 0; i < code_[at].source_count; ++i)
        add_writers(at, code_[at].sources[i], pending);
    }
  }

  /// Only registers that live within one block share rows, and those are written there first.
  void add_writers(uint32_t reader, Slot row, std::vector<uint32_t>& pending) {
    for (uint32_t at = reader; at-- > header_;) {
      if (has_targets(code_[at])) break;
      if (writes_row(code_[at], row)) return pending.push_back(at);
    }
    if (std::ranges::find(rows_, row) != rows_.end()) return;
    const size_t known = pending.size();
    for (uint32_t at = header_; at <= latch_; ++at) {
      if (writes_row(code_[at], row)) pending.push_back(at);
    }
    if (pending.size() > known) rows_.push_back(row);
  }

  LoopSteering::Basis basis() const {
    bool reads_memory = false;
    bool may_change_memory = false;
    for (uint32_t at = header_; at <= latch_; ++at) {
      const Instruction& instruction = code_[at];
      if (instruction.flow == Flow::call) return LoopSteering::Basis::unknown;
      if (instruction.is_pure() || has_targets(instruction)) continue;
      const bool is_plain_load = instruction.dependence == Dependence::memory &&
                                 instruction.source_count == 1 && !instruction.may_poll;
      if (is_member_[at] && !is_plain_load) return LoopSteering::Basis::unknown;
      reads_memory |= is_member_[at];
      may_change_memory |= !is_plain_load;
    }
    if (!reads_memory) return LoopSteering::Basis::registers;
    return may_change_memory ? LoopSteering::Basis::unknown : LoopSteering::Basis::memory;
  }

  const std::vector<Instruction>& code_;
  uint32_t header_;
  uint32_t latch_;
  std::vector<bool> is_member_;  ///< by address
  std::vector<Slot> rows_;
};

}  // namespace

LoopSteering steering_of(const Function& function, uint32_t header, uint32_t latch) {
  if (latch - header > kLongestSlicedLoop) return {};
  return LoopSlice(function, header, latch).steering();
}

}  // namespace warpgrade::vgpu
