#include "vgpu/device/check/shuffle_use.h"

#include <algorithm>
#include <unordered_set>

namespace warpgrade::vgpu {
namespace {

/// A 64-bit value comes as two shuffles, whose halves are then joined.
bool passes_value_on(const ptx::Statement& statement) {
  return is_one_of(statement, {"mov", "cvt", "selp"}) ||
         (is_one_of(statement, {"shl", "or", "bfi"}) && has_modifier(statement, "b64"));
}

/// For `a < b ? a : b` and its relatives, the comparison; else null.
const ptx::Statement* comparison_behind(const DataFlow& flow, const ptx::Statement& choice) {
  const ptx::Statement* test =
      is_one_of(choice, {"selp"}) ? flow.definition(choice.operands.back()) : nullptr;
  if (test == nullptr || !is_one_of(*test, {"setp"}) || test->operands.size() != 3 ||
      has_any_modifier(*test, {"eq", "ne", "equ", "neu", "nan", "num"}))
    return nullptr;
  const auto is_compared = [&](const ptx::Operand& each) {
    return each.name == test->operands[1].name || each.name == test->operands[2].name;
  };
  return is_compared(choice.operands[1]) && is_compared(choice.operands[2]) ? test : nullptr;
}

/// `typed` is the statement that names the type.
ShuffleUse use_in_extreme(const ptx::Statement& typed, bool is_max, bool has_sign) {
  if (has_any_modifier(typed, {"u32", "u64"}))
    return is_max ? ShuffleUse::tolerant : ShuffleUse::unsigned_minimum;
  if (!has_sign && typed.text.ends_with("64")) return ShuffleUse::tolerant;
  if (is_max) return ShuffleUse::maximum;
  return has_modifier(typed, "s64") ? ShuffleUse::wide_minimum : ShuffleUse::minimum;
}

ShuffleUse use_in_test(const DataFlow& flow, const ptx::Statement& test) {
  const bool is_truth = test.operands[2].name.empty() && test.operands[2].bits == 0;
  for (const DataFlow::Index index : flow.readers(test.operands[0].name)) {
    const ptx::Statement& reader = flow.at(index);
    if (comparison_behind(flow, reader) != nullptr) return ShuffleUse::direct;  // judged there
    if (is_truth && is_one_of(reader, {has_modifier(test, "ne") ? "and" : "or"}) &&
        has_any_modifier(test, {"eq", "ne"}))
      return ShuffleUse::unsigned_minimum;
  }
  return ShuffleUse::tolerant;
}

ShuffleUse use_by(const DataFlow& flow, const ptx::Statement& statement,
                  const ptx::Operand& offered, bool has_sign) {
  if (const ptx::Statement* test = comparison_behind(flow, statement)) {
    const bool first_is_greater = has_any_modifier(*test, {"gt", "ge", "gtu", "geu", "hi", "hs"});
    const bool picks_first = statement.operands[1].name == test->operands[1].name;
    return use_in_extreme(*test, first_is_greater == picks_first, has_sign);
  }
  if (is_one_of(statement, {"min", "max"}))
    return use_in_extreme(statement, is_one_of(statement, {"max"}), has_sign);
  if (is_one_of(statement, {"setp"})) return use_in_test(flow, statement);
  // A zero drops a term from a weighted sum, but it wipes out the lane's own share of a product.
  if (is_one_of(statement, {"fma", "mad"})) {
    const auto is_own = [&](size_t i) { return statement.operands[i].name == offered.name; };
    const auto is_received = [&](size_t i) {
      const ptx::Statement* writer = flow.definition(statement.operands[i]);
      return writer != nullptr && is_one_of(*writer, {"shfl", "mov"});
    };
    const bool is_product = (is_own(1) && is_received(2)) || (is_own(2) && is_received(1));
    return is_product && !is_own(3) ? ShuffleUse::direct : ShuffleUse::tolerant;
  }
  return is_one_of(statement, {"add", "or", "xor"}) ? ShuffleUse::tolerant : ShuffleUse::direct;
}

/// The register whose value the shuffle sends, before any change of type.
const ptx::Operand& value_offered(const DataFlow& flow, DataFlow::Index shuffle) {
  const ptx::Operand& sent = flow.at(shuffle).operands[1];
  const ptx::Statement* cast = flow.definition(sent);
  return cast != nullptr && is_one_of(*cast, {"mov"}) ? cast->operands[1] : sent;
}

}  // namespace

ShuffleUse use_of_shuffle(const DataFlow& flow, DataFlow::Index shuffle) {
  ShuffleUse use = ShuffleUse::direct;
  std::unordered_set<DataFlow::Index> seen;
  // Each with whether it holds the upper half of a wider value.
  std::vector<std::pair<DataFlow::Index, bool>> pending{{shuffle, false}};
  while (!pending.empty()) {
    const auto [writer, is_upper] = pending.back();
    pending.pop_back();
    const std::vector<std::string_view> results = flow.results(writer);
    if (results.empty()) continue;
    for (const DataFlow::Index reader : flow.readers(results[0])) {
      const ptx::Statement& statement = flow.at(reader);
      if (!passes_value_on(statement) || comparison_behind(flow, statement) != nullptr) {
        use = std::min(use, use_by(flow, statement, value_offered(flow, shuffle), is_upper));
      } else if (seen.insert(reader).second) {
        const ptx::Operand& first = statement.operands[1];
        const bool raises = (is_one_of(statement, {"shl", "bfi"}) && first.name == results[0]) ||
                            (!first.elements.empty() && first.elements.back().name == results[0]);
        pending.emplace_back(reader, is_upper || raises);
      }
    }
  }
  return use;
}

bool zero_changes_result(ShuffleUse use, uint32_t own, uint32_t previous) {
  const auto value = static_cast<int32_t>(own);
  switch (use) {
    case ShuffleUse::tolerant:
      return false;
    case ShuffleUse::maximum:
      return value < 0;
    case ShuffleUse::minimum:
      return value > 0;
    case ShuffleUse::wide_minimum:
      return value > 0 || (value == 0 && previous != 0);
    case ShuffleUse::unsigned_minimum:
      return value != 0;
    default:
      return true;
  }
}

}  // namespace warpgrade::vgpu
