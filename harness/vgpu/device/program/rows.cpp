// PTX never reuses a register. Most live within one block, though, and letting those share rows
// keeps a warp's frame in the processor's nearest cache. Rows are shared only among registers of
// one width, so a lane never touches another lane's bytes.

#include "vgpu/device/program/rows.h"

namespace warpgrade::vgpu {
namespace {

constexpr Slot kNoRow = UINT32_MAX;

struct RegisterUse {
  const std::vector<Instruction>* home = nullptr;  ///< the block that first names it
  const Instruction* last = nullptr;
  bool is_local = false;  ///< written before it is read, and named by no other block
  Slot row = kNoRow;
};

class RowAssigner {
 public:
  RowAssigner(Draft& draft, Function& function)
      : draft_(draft), function_(function), uses_(draft.registers.size()) {
    row_for(kFrameAddressSlot);
  }

  void note_uses(const std::vector<Instruction>& block) {
    for (const Instruction& instruction : block) {
      const auto note = [&](Slot slot, bool is_write) {
        RegisterUse& use = uses_[slot];
        use.is_local = use.home == nullptr ? is_write : use.is_local && use.home == &block;
        use.home = &block;
        use.last = &instruction;
      };
      for (int i = 0; i < instruction.source_count; ++i) note(instruction.sources[i], false);
      for (int i = 0; i < instruction.result_count; ++i) note(instruction.results[i], true);
    }
  }

  void rewrite(Instruction& instruction) {
    const Instruction original = instruction;
    for (int i = 0; i < original.source_count; ++i)
      instruction.sources[i] = row_for(original.sources[i]);
    for (int i = 0; i < original.result_count; ++i)
      instruction.results[i] = row_for(original.results[i]);
    for (int i = 0; i < original.source_count; ++i) release_after(instruction, original.sources[i]);
    for (int i = 0; i < original.result_count; ++i) release_after(instruction, original.results[i]);
  }

 private:
  Slot row_for(Slot slot) {
    RegisterUse& use = uses_[slot];
    if (use.row != kNoRow) return use.row;
    const Draft::Register& own = draft_.registers[slot];
    std::vector<Slot>& spare = spare_[static_cast<int>(own.width)];
    if (use.is_local && !spare.empty()) {
      use.row = spare.back();
      spare.pop_back();
      return use.row;
    }
    use.row = function_.row_count;
    function_.row_count += own.width == Width::wide ? 2 : 1;
    function_.widths.resize(function_.row_count, own.width);
    if (own.constant) function_.constants.push_back({use.row, own.width, *own.constant});
    return use.row;
  }

  void release_after(const Instruction& instruction, Slot slot) {
    RegisterUse& use = uses_[slot];
    if (!use.is_local || use.last != &instruction) return;
    use.last = nullptr;
    spare_[static_cast<int>(draft_.registers[slot].width)].push_back(use.row);
  }

  Draft& draft_;
  Function& function_;
  std::vector<RegisterUse> uses_;
  std::array<std::vector<Slot>, 3> spare_;  ///< by Width
};

}  // namespace

void assign_rows(Draft& draft, Function& function) {
  RowAssigner assigner(draft, function);
  for (const std::vector<Instruction>& block : draft.blocks) assigner.note_uses(block);
  for (Instruction& instruction : draft.prologue) assigner.rewrite(instruction);
  for (std::vector<Instruction>& block : draft.blocks) {
    for (Instruction& instruction : block) assigner.rewrite(instruction);
  }
}

}  // namespace warpgrade::vgpu
