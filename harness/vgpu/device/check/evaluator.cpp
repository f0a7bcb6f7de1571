#include "vgpu/device/check/evaluator.h"

#include <algorithm>
#include <cstring>

namespace warpgrade::vgpu {
namespace {

/// Wide enough for the exact product of two 32-bit values, or the sum of two 64-bit ones.
using Exact = __int128_t;

struct IntegerType {
  bool is_signed;
  int bits;

  Exact wrap(Exact value) const {
    const auto shifted = static_cast<__uint128_t>(value) << (128 - bits);
    return is_signed ? static_cast<Exact>(shifted) >> (128 - bits)
                     : static_cast<Exact>(shifted >> (128 - bits));
  }
};

/// The last modifier.
std::optional<IntegerType> operand_type(const ptx::Statement& statement) {
  const auto name = std::string_view(statement.text).substr(statement.text.rfind('.') + 1);
  if (name == "pred") return IntegerType{false, 1};
  if (name.empty() || name[0] == 'f') return std::nullopt;
  constexpr std::pair<std::string_view, int> kWidths[] = {
      {"32", 32}, {"64", 64}, {"16", 16}, {"8", 8}};
  for (const auto& [digits, bits] : kWidths) {
    if (name.substr(1) == digits) return IntegerType{name[0] == 's', bits};
  }
  return std::nullopt;
}

std::optional<Exact> combine(const ptx::Statement& statement, IntegerType type, Exact a, Exact b) {
  const std::string_view opcode = opcode_of(statement);
  if (opcode == "add") return a + b;
  if (opcode == "sub") return a - b;
  if (opcode == "and") return a & b;
  if (opcode == "or") return a | b;
  if (opcode == "xor") return a ^ b;
  if (opcode == "min") return std::min(a, b);
  if (opcode == "max") return std::max(a, b);
  if (opcode == "mul" || opcode == "mad") {
    const auto product = static_cast<Exact>(static_cast<__uint128_t>(a) * b);
    return has_modifier(statement, "hi") ? product >> type.bits : product;
  }
  if (opcode == "div" && b != 0) return a / b;
  if (opcode == "rem" && b != 0) return a % b;
  if (b < 0 || b >= type.bits) return std::nullopt;
  if (opcode == "shl") return IntegerType{true, type.bits}.wrap(a) * (Exact{1} << b);
  return opcode == "shr" ? std::optional(a >> b) : std::nullopt;
}

}  // namespace

std::optional<bool> comparison_result(const ptx::Statement& setp, int64_t a, int64_t b) {
  const std::optional<IntegerType> type = operand_type(setp);
  if (!type || setp.operands.size() != 3) return std::nullopt;
  if (type->wrap(a) == type->wrap(b)) return has_any_modifier(setp, {"eq", "le", "ge", "ls", "hs"});
  return type->wrap(a) < type->wrap(b) ? has_any_modifier(setp, {"ne", "lt", "le", "lo", "ls"})
                                       : has_any_modifier(setp, {"ne", "gt", "ge", "hi", "hs"});
}

std::optional<int64_t> Evaluator::value_of(const ptx::Operand& operand) {
  if (operand.kind == ptx::Operand::Kind::integer) return static_cast<int64_t>(operand.bits);
  if (operand.negated) return std::nullopt;
  const ptx::Statement* statement = flow_.definition(operand);
  if (statement == nullptr) return special_register(operand.name);
  if (known_.try_emplace(statement).second) {
    const std::optional<int64_t> value = result_of(*statement);
    known_[statement] = value;
  }
  return known_[statement];
}

std::optional<int64_t> Evaluator::special_register(std::string_view name) const {
  const LaunchRequest& request = context_.launch.request;
  const size_t axis = name.size() > 2 ? std::string_view("xyz").find(name.back()) : 3;
  if (axis > 2) return std::nullopt;
  if (name.starts_with("%ntid.")) return request.block[axis];
  if (name.starts_with("%nctaid.")) return request.grid[axis];
  if (thread_ && name.starts_with("%tid.")) return unflatten(*thread_, request.block)[axis];
  if (block_ && name.starts_with("%ctaid.")) return unflatten(*block_, request.grid)[axis];
  if (thread_ && name.starts_with("%ctaid.")) return context_.block->index[axis];
  return std::nullopt;
}

std::optional<int64_t> Evaluator::argument(const ptx::Statement& load) const {
  const Launch& launch = context_.launch;
  const ptx::Operand* address = address_of(load);
  const std::vector<ptx::Variable>& parameters = flow_.function().parameters;
  if (address == nullptr || &flow_.function() != launch.kernel.function->source) return {};
  const auto parameter = std::ranges::find(parameters, address->name, &ptx::Variable::name);
  if (parameter == parameters.end()) return std::nullopt;
  const IntegerType type = *operand_type(load);
  const size_t bytes = type.bits / 8;
  if (address->bits > parameter->size || bytes > parameter->size - address->bits) return {};
  const uint32_t offset = launch.kernel.parameter_offsets[parameter - parameters.begin()];
  uint64_t bits = 0;
  std::memcpy(&bits, launch.parameters.data() + offset + address->bits, bytes);
  return static_cast<int64_t>(type.wrap(bits));
}

std::optional<int64_t> Evaluator::result_of(const ptx::Statement& statement) {
  const std::optional<IntegerType> type = operand_type(statement);
  if (!type || reads_memory(statement) || !statement.guard.name.empty() ||
      statement.operands[0].kind == ptx::Operand::Kind::list) {
    return std::nullopt;
  }
  if (is_one_of(statement, {"ld"})) return argument(statement);
  // Every operand is visited, even past an unknown one, since any of them may overflow.
  std::vector<int64_t> values;
  for (size_t i = 1; i < statement.operands.size(); ++i) {
    if (const std::optional<int64_t> value = value_of(statement.operands[i]))
      values.push_back(*value);
  }
  if (values.empty() || values.size() + 1 != statement.operands.size()) return std::nullopt;
  const Exact first = type->wrap(values[0]);
  if (is_one_of(statement, {"mov", "cvt", "cvta"})) return static_cast<int64_t>(first);
  if (is_one_of(statement, {"not"})) return ~values[0];
  if (values.size() < 2) return std::nullopt;
  if (is_one_of(statement, {"setp"})) return comparison_result(statement, values[0], values[1]);
  if (is_one_of(statement, {"selp"})) return (values.back() & 1) != 0 ? values[0] : values[1];
  const bool shifts = is_one_of(statement, {"shl", "shr"});
  std::optional<Exact> exact =
      combine(statement, *type, first, shifts ? values[1] : type->wrap(values[1]));
  if (!exact) return std::nullopt;
  const bool widens = has_modifier(statement, "wide");
  if (values.size() == 3) *exact += widens ? values[2] : type->wrap(values[2]);
  if (overflow_ == nullptr && type->bits == 32 && !widens &&
      is_one_of(statement, {"mul", "mad", "add", "shl"}) &&
      (*exact > INT32_MAX || *exact < INT32_MIN)) {
    overflow_ = &statement;
  }
  return static_cast<int64_t>(*exact);
}

}  // namespace warpgrade::vgpu
