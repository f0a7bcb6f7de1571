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

ShuffleUse use_by(const ptx::Statement& statement, bool has_sign) {
  if (is_one_of(statement, {"add", "or", "xor", "setp", "fma", "mad"})) return ShuffleUse::tolerant;
  if (!is_one_of(statement, {"min", "max"})) return ShuffleUse::direct;
  const bool is_max = is_one_of(statement, {"max"});
  if (has_modifier(statement, "u32") || has_modifier(statement, "u64"))
    return is_max ? ShuffleUse::tolerant : ShuffleUse::unsigned_minimum;
  if (!has_sign && statement.text.ends_with("64")) return ShuffleUse::tolerant;
  return is_max ? ShuffleUse::maximum : ShuffleUse::minimum;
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
      if (!passes_value_on(statement)) {
        use = std::min(use, use_by(statement, is_upper));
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

bool zero_changes_result(ShuffleUse use, uint32_t own) {
  const auto value = static_cast<int32_t>(own);
  switch (use) {
    case ShuffleUse::tolerant:
      return false;
    case ShuffleUse::maximum:
      return value < 0;
    case ShuffleUse::minimum:
      return value > 0;
    case ShuffleUse::unsigned_minimum:
      return value != 0;
    default:
      return true;
  }
}

}  // namespace warpgrade::vgpu
