#include "vgpu/device/isa/decoding.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "vgpu/device/isa/families.h"

namespace warpgrade::vgpu {

Decoding::Decoding(const ptx::Statement& statement, Site site, Draft& draft, Names& names,
                   Code& code)
    : statement_(statement), site_(std::move(site)), draft_(draft), names_(names), code_(code) {
  std::string_view rest = statement.text;
  opcode_ = rest.substr(0, rest.find('.'));
  for (rest.remove_prefix(opcode_.size()); !rest.empty();) {
    modifiers_.push_back(rest.substr(1, rest.find('.', 1) - 1));
    rest.remove_prefix(modifiers_.back().size() + 1);
  }
}

bool Decoding::take(std::string_view modifier) {
  const auto found = std::ranges::find(modifiers_, modifier);
  if (found == modifiers_.end()) return false;
  modifiers_.erase(found);
  return true;
}

std::optional<int> Decoding::take_one_of(std::initializer_list<std::string_view> modifiers) {
  for (size_t index = 0; index < modifiers.size(); ++index) {
    if (take(modifiers.begin()[index])) return static_cast<int>(index);
  }
  return std::nullopt;
}

void Decoding::take_all_starting(std::string_view prefix) {
  std::erase_if(modifiers_,
                [&](std::string_view modifier) { return modifier.starts_with(prefix); });
}

Type Decoding::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Type> type = type_named(modifier)) {
      take(modifier);
      return *type;
    }
  }
  refuse();
}

bool Decoding::has_type(Type::Family family) const {
  return std::ranges::any_of(modifiers_, [&](std::string_view modifier) {
    const std::optional<Type> type = type_named(modifier);
    return type && type->family == family;
  });
}

const ptx::Operand& Decoding::operand(size_t index) const {
  require(index < operand_count());
  return statement_.operands[index];
}

std::span<const ptx::Operand> Decoding::elements(size_t index) const {
  const ptx::Operand& whole = operand(index);
  return whole.kind == ptx::Operand::Kind::list ? whole.elements : std::span(&whole, 1);
}

Slot Decoding::source(const ptx::Operand& operand, Type type) {
  require(operand.kind != ptx::Operand::Kind::list && operand.kind != ptx::Operand::Kind::address);
  const Slot slot = operand.kind == ptx::Operand::Kind::name
                        ? with_width(named_source(operand), type.width())
                        : literal(operand, type);
  if (!operand.negated) return slot;
  require(type.is_predicate());
  const Slot opposite = temporary(type);
  emit_move(opposite, slot);
  draft_.blocks[draft_.current_block].back().invert = kAllLanes;
  return opposite;
}

Slot Decoding::extended_source(size_t index, Type type) {
  const Slot slot = source(index, type);
  if (type.bytes >= 4) return slot;
  const Slot extended = temporary(type);
  emit_extension(*this, extended, slot, type);
  return extended;
}

Slot Decoding::result(const ptx::Operand& operand, Type type) {
  if (operand.name == "_") return temporary(type);
  const std::optional<Binding> binding = find(operand.name);
  require(binding &&
          (binding->kind == Binding::Kind::reg || binding->kind == Binding::Kind::argument));
  const auto slot = static_cast<Slot>(binding->value);
  const Width width = draft_.registers[slot].width;
  if (width == type.width()) return slot;
  require(width != Width::predicate && !type.is_predicate());
  deliveries_.push_back({slot, temporary(type), type.is_signed()});
  return deliveries_.back().from;
}

SiteId Decoding::add_site() {
  if (code_.sites.size() >= kMaxSites) {
    throw Unsupported("device code with more than a million branches and memory accesses");
  }
  code_.sites.push_back(site_);
  return code_.sites.size() - 1;
}

Instruction& Decoding::emit(Handler run, std::initializer_list<Slot> results,
                            std::initializer_list<Slot> sources) {
  Instruction instruction{.run = run};
  for (const Slot slot : results) instruction.results.at(instruction.result_count++) = slot;
  for (const Slot slot : sources) instruction.sources.at(instruction.source_count++) = slot;
  draft_.append(instruction);
  return draft_.blocks[draft_.current_block].back();
}

Instruction& Decoding::emit_pure(Handler run, Slot result, std::initializer_list<Slot> sources) {
  Instruction& instruction = emit(run, {result}, sources);
  instruction.form = Form::pure;
  return instruction;
}

void Decoding::emit_move(Slot result, Slot source) {
  const Width to = draft_.registers[result].width;
  const Width from = draft_.registers[source].width;
  require((to == Width::predicate) == (from == Width::predicate));
  if (to == Width::predicate) {
    const Handler copy = [](const Instruction& move, Row* rows, Mask lanes, Context&) {
      blend(predicate(rows, move.results[0]), predicate(rows, move.sources[0]) ^ move.invert,
            lanes);
    };
    emit_pure(copy, result, {source});
  } else if (to == Width::word && from == Width::word) {
    emit_vector([](uint32_t a) { return a; }, result, {source}).form = Form::copy;
  } else if (to == Width::word) {
    emit_vector([](uint64_t a) { return static_cast<uint32_t>(a); }, result, {source});
  } else if (from == Width::word) {
    emit_vector([](uint32_t a) { return uint64_t{a}; }, result, {source});
  } else {
    emit_vector([](uint64_t a) { return a; }, result, {source}).form = Form::copy;
  }
}

void Decoding::finish() {
  require(modifiers_.empty());
  for (const Delivery& delivery : deliveries_) {
    if (delivery.is_signed && draft_.registers[delivery.to].width == Width::wide) {
      emit_vector([](int32_t a) { return int64_t{a}; }, delivery.to, {delivery.from});
    } else {
      emit_move(delivery.to, delivery.from);
    }
  }
}

void Decoding::refuse() const {
  throw Unsupported(fmt::format("the PTX instruction '{}'", statement_.text));
}

Instruction& Decoding::emit_on_operands(Handler run, Type result_type,
                                        std::span<const Type> source_types) {
  require(operand_count() == source_types.size() + 1);
  std::array<Slot, 5> slots{};
  for (size_t i = 0; i < source_types.size(); ++i) slots.at(i) = source(i + 1, source_types[i]);
  Instruction& instruction = emit_pure(run, result(0, result_type), {});
  instruction.sources = slots;
  instruction.source_count = source_types.size();
  return instruction;
}

Slot Decoding::named_source(const ptx::Operand& operand) {
  const std::optional<Binding> binding = find(operand.name);
  if (!binding) return emit_special_register(*this, operand.name);
  switch (binding->kind) {
    case Binding::Kind::reg:
    case Binding::Kind::argument:
      require(operand.bits == 0);
      return binding->value;
    case Binding::Kind::address:
      return draft_.constant(Width::wide, binding->value + operand.bits);
    case Binding::Kind::function:
      return draft_.constant(Width::wide, kFunctionWindow + binding->value);
    case Binding::Kind::stack: {
      const Slot address = temporary(kWideType);
      emit_wide_sum(*this, address, kFrameAddressSlot, binding->value + operand.bits);
      return address;
    }
    case Binding::Kind::label:
      break;
  }
  refuse();
}

Slot Decoding::literal(const ptx::Operand& operand, Type type) {
  using Kind = ptx::Operand::Kind;
  const Kind own_kind = type.bytes == 8 ? Kind::real : Kind::single;
  if (!type.is_floating() || operand.kind == own_kind) {
    return draft_.constant(type.width(), operand.bits);
  }
  const double value = operand.kind == Kind::real ? std::bit_cast<double>(operand.bits)
                       : operand.kind == Kind::single
                           ? std::bit_cast<float>(static_cast<uint32_t>(operand.bits))
                           : static_cast<double>(static_cast<int64_t>(operand.bits));
  return draft_.constant(type.width(), type.bytes == 8
                                           ? std::bit_cast<uint64_t>(value)
                                           : std::bit_cast<uint32_t>(static_cast<float>(value)));
}

Slot Decoding::with_width(Slot slot, Width width) {
  if (draft_.registers[slot].width == width) return slot;
  const Slot resized = draft_.add_register(width);
  emit_move(resized, slot);
  return resized;
}

}  // namespace warpgrade::vgpu
