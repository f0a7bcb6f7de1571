#include "vgpu/device/program/simplify.h"

#include <algorithm>
#include <span>

#include "vgpu/device/isa/decode.h"

namespace warpgrade::vgpu {
namespace {

using Instructions = std::vector<Instruction>;

std::span<Slot> sources_of(Instruction& each) { return {each.sources.data(), each.source_count}; }
std::span<Slot> results_of(Instruction& each) { return {each.results.data(), each.result_count}; }

/// `is_spare` is asked about each instruction in turn, and says no to the last.
template <class IsSpare>
void remove_from(Instructions& block, IsSpare is_spare) {
  size_t kept = 0;
  for (size_t index = 0; index < block.size(); ++index) {
    if (is_spare(block[index])) {
      block[index + 1].work += block[index].work;
    } else {
      block[kept++] = block[index];
    }
  }
  block.resize(kept);
}

class Simplifier {
 public:
  explicit Simplifier(Draft& draft) : draft_(draft) {}

  void run(const std::vector<uint32_t>& order) {
    count_uses();
    for (const uint32_t block : order) hoist_invariants(draft_.blocks[block]);
    for (const uint32_t block : order) shorten_chains(draft_.blocks[block]);
    count_uses();
    for (const uint32_t block : order) remove_dead(draft_.blocks[block]);
    for (const uint32_t block : order) write_in_place(draft_.blocks[block]);
  }

 private:
  struct Register {
    uint32_t reads = 0;
    uint32_t writes = 0;
    bool is_invariant = false;
    const Instruction* latest_write = nullptr;
  };

  void count_uses() {
    registers_.assign(draft_.registers.size(), {});
    for (Instructions& block : draft_.blocks) {
      for (Instruction& instruction : block) {
        for (const Slot slot : sources_of(instruction)) ++registers_[slot].reads;
        for (const Slot slot : results_of(instruction)) ++registers_[slot].writes;
      }
    }
  }

  void hoist_invariants(Instructions& block) {
    const auto is_invariant = [&](Slot slot) {
      return draft_.registers[slot].constant || registers_[slot].is_invariant;
    };
    remove_from(block, [&](Instruction& instruction) {
      if (!instruction.is_pure() || instruction.form == Form::of_thread ||
          instruction.result_count != 1 || registers_[instruction.results[0]].writes != 1 ||
          !std::ranges::all_of(sources_of(instruction), is_invariant))
        return false;
      registers_[instruction.results[0]].is_invariant = true;
      draft_.prologue.push_back(instruction);
      return true;
    });
  }

  /// The instruction of `block` that last wrote `slot`, if its own sources are still the same.
  const Instruction* fresh_writer(const Instructions& block, Slot slot) const {
    const auto write_in_block = [&](Slot each) {
      const Instruction* write = registers_[each].latest_write;
      const std::less<const Instruction*> before;
      return before(write, block.data()) || before(&block.back(), write) ? nullptr : write;
    };
    const Instruction* writer = write_in_block(slot);
    for (int i = 0; writer != nullptr && i < writer->source_count; ++i) {
      const Instruction* later = write_in_block(writer->sources[i]);
      if (later != nullptr && later >= writer) return nullptr;
    }
    return writer;
  }

  void shorten_chains(Instructions& block) {
    for (Instruction& instruction : block) {
      for (Slot& slot : sources_of(instruction)) {
        // Some instructions only look at a register, and name it as their result for the checkers.
        if (!instruction.is_pure() && instruction.result_count > 0 &&
            slot == instruction.results[0])
          continue;
        const Instruction* writer = fresh_writer(block, slot);
        if (writer != nullptr && writer->form == Form::copy) slot = writer->sources[0];
      }
      for (int i = 0; i < 2 && instruction.form == Form::wide_sum; ++i) {
        if (const Instruction* writer = fresh_writer(block, instruction.sources[i]))
          fuse_into_address(draft_, instruction, *writer, instruction.sources[1 - i]);
      }
      for (const Slot slot : results_of(instruction)) registers_[slot].latest_write = &instruction;
    }
  }

  bool is_dead(Instruction& instruction) const {
    return instruction.is_pure() && std::ranges::all_of(results_of(instruction), [&](Slot slot) {
             return registers_[slot].reads == 0;
           });
  }

  void remove_dead(Instructions& block) {
    for (auto instruction = block.rbegin(); instruction != block.rend(); ++instruction) {
      if (!is_dead(*instruction)) continue;
      for (const Slot slot : sources_of(*instruction)) --registers_[slot].reads;
      instruction->source_count = 0;
    }
    remove_from(block, [&](Instruction& instruction) { return is_dead(instruction); });
  }

  /// `t = f(x); r = t` becomes `r = f(x)`.
  void write_in_place(Instructions& block) {
    for (size_t index = block.size() - 1; index > 0; --index) {
      Instruction& copy = block[index];
      Instruction& before = block[index - 1];
      if (copy.form != Form::copy || !before.is_pure() || before.result_count != 1 ||
          before.results[0] != copy.sources[0] || registers_[copy.sources[0]].reads != 1)
        continue;
      before.results[0] = copy.sources[0] = copy.results[0];
    }
    remove_from(block, [](const Instruction& instruction) {
      return instruction.form == Form::copy && instruction.results[0] == instruction.sources[0];
    });
  }

  Draft& draft_;
  std::vector<Register> registers_;
};

}  // namespace

void simplify(Draft& draft, const std::vector<uint32_t>& order) { Simplifier(draft).run(order); }

}  // namespace warpgrade::vgpu
