#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

#include "vgpu/device/isa/draft.h"
#include "vgpu/device/isa/lanewise.h"
#include "vgpu/device/ptx/syntax.h"

namespace warpgrade::vgpu {

/// One PTX instruction on its way into a draft.
///
/// A decoder takes the modifiers that it understands. Any left over make the instruction
/// unsupported, so a modifier is never silently ignored. Every refusal throws Unsupported.
class Decoding {
 public:
  /// `site` has the instruction's place, and what the source said about it.
  Decoding(const ptx::Statement& statement, Site site, Draft& draft, Names& names, Code& code);

  std::string_view opcode() const { return opcode_; }
  const std::string& text() const { return statement_.text; }
  Draft& draft() { return draft_; }
  Code& code() { return code_; }
  std::optional<Binding> find(const std::string& name) { return names_.find(name); }

  bool take(std::string_view modifier);
  /// The position in `modifiers` of the one that was there.
  std::optional<int> take_one_of(std::initializer_list<std::string_view> modifiers);
  void take_all_starting(std::string_view prefix);
  /// The first type left.
  Type take_type();
  bool has_type(Type::Family family) const;

  size_t operand_count() const { return statement_.operands.size(); }
  const ptx::Operand& operand(size_t index) const;
  /// The members of a list, or the operand alone.
  std::span<const ptx::Operand> elements(size_t index) const;

  /// A register as wide as `type`. Bits beyond a narrow type's own may hold anything.
  Slot source(const ptx::Operand& operand, Type type);
  Slot source(size_t index, Type type) { return source(operand(index), type); }
  /// Like `source`, but an 8- or 16-bit integer is extended to 32 bits.
  Slot extended_source(size_t index, Type type);
  /// A register as wide as `type`, whose value ends up in the operand.
  Slot result(const ptx::Operand& operand, Type type);
  Slot result(size_t index, Type type) { return result(operand(index), type); }
  Slot temporary(Type type) { return draft_.add_register(type.width()); }

  Site& site() { return site_; }
  /// Records `site()` as it is now.
  SiteId add_site();

  /// The reference lasts until the next emit.
  Instruction& emit(Handler run, std::initializer_list<Slot> results,
                    std::initializer_list<Slot> sources);
  /// See Form.
  Instruction& emit_pure(Handler run, Slot result, std::initializer_list<Slot> sources);
  void emit_move(Slot result, Slot source);

  template <class Function>
  Instruction& emit_vector(Function, Slot result, std::initializer_list<Slot> sources) {
    return emit_pure(vector_handler<Function>(), result, sources);
  }

  template <class Function, class Options>
  Instruction& emit_scalar(Function, Options options, Slot result,
                           std::initializer_list<Slot> sources) {
    Instruction& instruction = emit_pure(scalar_handler<Function>(), result, sources);
    instruction.options = pack_options(options);
    return instruction;
  }

  /// Emits `operand 0 = function(operands 1...)`, with the types of the function's signature.
  template <class Function>
  Instruction& compute(Function) {
    using Operation = VectorOperation<Function>;
    return emit_on_operands(vector_handler<Function>(), Operation::kResult, Operation::kSources);
  }

  template <class Function, class Options = NoOptions>
  Instruction& compute_each(Function, Options options = {}) {
    using Operation = ScalarOperation<Function>;
    Instruction& instruction =
        emit_on_operands(scalar_handler<Function>(), Operation::kResult, Operation::kSources);
    instruction.options = pack_options(options);
    return instruction;
  }

  void finish();
  [[noreturn]] void refuse() const;
  void require(bool condition) const {
    if (!condition) refuse();
  }

 private:
  struct Delivery {
    Slot to;
    Slot from;
    bool is_signed;
  };

  Instruction& emit_on_operands(Handler run, Type result, std::span<const Type> sources);
  Slot named_source(const ptx::Operand& operand);
  Slot literal(const ptx::Operand& operand, Type type);
  Slot with_width(Slot slot, Width width);

  const ptx::Statement& statement_;
  Site site_;
  Draft& draft_;
  Names& names_;
  Code& code_;
  std::string_view opcode_;
  std::vector<std::string_view> modifiers_;
  std::vector<Delivery> deliveries_;  ///< results whose register has another width
};

/// Calls `decode` with a value of the unsigned type as wide as `type`'s register.
template <class Decode>
void with_unsigned(Type type, Decode decode) {
  type.bytes == 8 ? decode(uint64_t{}) : decode(uint32_t{});
}

/// Likewise, signed if `type` is.
template <class Decode>
void with_integer(Type type, Decode decode) {
  if (type.is_signed()) return type.bytes == 8 ? decode(int64_t{}) : decode(int32_t{});
  with_unsigned(type, decode);
}

template <class Decode>
void with_floating(Type type, Decode decode) {
  type.bytes == 8 ? decode(double{}) : decode(float{});
}

}  // namespace warpgrade::vgpu
