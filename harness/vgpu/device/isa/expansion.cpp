#include "vgpu/device/isa/expansion.h"

#include "vgpu/device/isa/decode.h"

namespace warpgrade::vgpu {
namespace {

/// No name in PTX starts with this.
constexpr char kTemporaryMark = '#';

}  // namespace

ptx::Operand Expansion::temporary(Type type) {
  return {.name = kTemporaryMark + std::to_string(d_.temporary(type))};
}

ptx::Operand Expansion::list(std::vector<Operand> elements) {
  return {.kind = Operand::Kind::list, .elements = std::move(elements)};
}

ptx::Operand Expansion::at(const Operand& base, uint64_t offset) {
  return {.kind = Operand::Kind::address, .name = base.name, .bits = base.bits + offset};
}

void Expansion::emit(const std::string& opcode, std::vector<Operand> operands) {
  decode_instruction({.text = opcode, .operands = std::move(operands)}, d_.site(), d_.draft(),
                     *this, d_.code());
}

ptx::Operand Expansion::compute(const std::string& opcode, std::vector<Operand> sources,
                                Type type) {
  Operand result = temporary(type);
  sources.insert(sources.begin(), result);
  emit(opcode, std::move(sources));
  return result;
}

void Expansion::when(const Operand& condition, const std::function<void()>& body) {
  Draft& draft = d_.draft();
  const Instruction branch{.sources = {static_cast<Slot>(find(condition.name)->value)},
                           .flow = Flow::branch,
                           .source_count = 1,
                           .site = d_.add_site(),
                           .target = draft.add_block(),
                           .otherwise = draft.add_block()};
  draft.append(branch);
  draft.current_block = branch.target;
  body();
  draft.append({.flow = Flow::jump, .site = branch.site, .target = branch.otherwise});
  draft.current_block = branch.otherwise;
}

std::optional<Binding> Expansion::find(const std::string& name) {
  if (!name.starts_with(kTemporaryMark)) return d_.find(name);
  return Binding{Binding::Kind::reg, std::stoull(name.substr(1))};
}

}  // namespace warpgrade::vgpu
