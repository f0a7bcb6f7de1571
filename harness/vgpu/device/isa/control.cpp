// Jumps, calls and the ends of threads. The executor carries out most of these from their Flow.

#include <fmt/core.h>

#include "base/error.h"
#include "vgpu/device/core/machine.h"
#include "vgpu/device/core/symbol_names.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {
namespace {

Instruction& emit_flow(Decoding& d, Flow flow, std::initializer_list<Slot> sources = {}) {
  Instruction& instruction = d.emit(nullptr, {}, sources);
  instruction.flow = flow;
  instruction.site = d.add_site();
  return instruction;
}

void decode_bra(Decoding& d) {
  d.take("uni");
  const std::optional<Binding> label = d.find(d.operand(0).name);
  d.require(label && label->kind == Binding::Kind::label);
  emit_flow(d, Flow::jump).target = label->value;
}

void decode_call(Decoding& d) {
  d.take("uni");
  const size_t callee_index = d.operand(0).kind == ptx::Operand::Kind::list ? 1 : 0;
  const ptx::Operand& callee = d.operand(callee_index);
  const std::optional<Binding> binding = d.find(callee.name);
  if (binding && binding->kind == Binding::Kind::function) {
    emit_flow(d, Flow::call).target = binding->value;
    return;
  }
  if (binding) {
    emit_flow(d, Flow::call, {d.source(callee, kWideType)});
    return;
  }
  std::span<const ptx::Operand> results;
  std::span<const ptx::Operand> arguments;
  if (callee_index == 1) results = d.elements(0);
  if (d.operand_count() > callee_index + 1) arguments = d.elements(callee_index + 1);
  if (!emit_maths_call(d, callee.name, results, arguments) &&
      !emit_service_call(d, callee.name, results, arguments)) {
    throw Unsupported(fmt::format("a call to the device function '{}', which has no body here",
                                  function_name(callee.name)));
  }
}

void decode_ret(Decoding& d) {
  d.take("uni");
  emit_flow(d, Flow::leave);
}

void decode_exit(Decoding& d) { emit_flow(d, Flow::exit); }

void decode_trap(Decoding& d) {
  const Handler run = [](const Instruction& trap, Row*, Mask lanes, Context&) {
    throw Stop{LaunchStatus::trapped, trap.site, first_lane(lanes)};
  };
  d.emit(run, {}, {}).site = d.add_site();
}

/// Made up, for a statement that the build has set aside: see source/lacks.h.
void decode_lacks(Decoding& d) { throw Unsupported(fmt::format("'{}'", d.operand(0).name)); }

void decode_nanosleep(Decoding& d) {
  d.require(d.take("u32"));
  const Handler run = [](const Instruction& sleep, Row* rows, Mask lanes, Context& context) {
    context.launch.clock_skew += words(rows, sleep.sources[0])[first_lane(lanes)];
  };
  d.emit(run, {}, {d.source(0, kWordType)});
}

}  // namespace

void add_control_opcodes(OpcodeTable& table) {
  table.insert({{"bra", decode_bra},
                {"call", decode_call},
                {"ret", decode_ret},
                {"exit", decode_exit},
                {"trap", decode_trap},
                {"brkpt", decode_trap},
                {"lacks", decode_lacks},
                {"nanosleep", decode_nanosleep}});
}

}  // namespace warpgrade::vgpu
