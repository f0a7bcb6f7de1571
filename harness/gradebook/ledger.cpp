#include "gradebook/ledger.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace warpgrade::gradebook {

Ledger::Ledger(std::string_view json) {
  try {
    nlohmann::json::parse(json).get_to(values_);
  } catch (const nlohmann::json::exception&) {
    values_.clear();
  }
}

std::string Ledger::to_json() const { return nlohmann::json(values_).dump() + '\n'; }

bool Ledger::wrote(const std::string& cell, const std::string& value) const {
  return values_.contains(cell) && std::ranges::count(values_.at(cell), value) > 0;
}

bool Ledger::record(const std::string& cell, const std::string& exported,
                    const std::string& value) {
  std::vector<std::string>& values = values_[cell];
  // Once the platform has shown a later value, an earlier one can return only by a person's hand.
  const auto shown = std::ranges::find(values, exported);
  const bool found = shown != values.end();
  if (found) values.erase(values.begin(), shown);
  const bool unseen = std::any_of(values.begin() + (found ? 1 : 0), values.end(),
                                  [&](const std::string& other) { return other != value; });
  if (values.empty() || values.back() != value) values.push_back(value);
  return unseen;
}

}  // namespace warpgrade::gradebook
