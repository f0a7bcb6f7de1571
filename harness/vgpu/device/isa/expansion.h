#pragma once

#include <functional>
#include <string>

#include "vgpu/device/isa/decoding.h"

namespace warpgrade::vgpu {

/// Decodes an intricate instruction as a sequence of simpler ones, so that its loads, stores and
/// shuffles are the ordinary kind, which every checker knows.
class Expansion : private Names {
 public:
  using Operand = ptx::Operand;

  explicit Expansion(Decoding& d) : d_(d) {}

  Operand temporary(Type type = kWordType);
  static Operand number(uint64_t value) { return {.kind = Operand::Kind::integer, .bits = value}; }
  static Operand list(std::vector<Operand> elements);
  /// [base + offset], where `base` is a register or an address already.
  static Operand at(const Operand& base, uint64_t offset = 0);

  /// `opcode` has its modifiers.
  void emit(const std::string& opcode, std::vector<Operand> operands);
  /// Emits `opcode result, sources...` and returns the result.
  Operand compute(const std::string& opcode, std::vector<Operand> sources, Type type = kWordType);
  /// What `body` emits runs only in the lanes where `condition` holds.
  void when(const Operand& condition, const std::function<void()>& body);

 private:
  std::optional<Binding> find(const std::string& name) override;

  Decoding& d_;
};

}  // namespace warpgrade::vgpu
