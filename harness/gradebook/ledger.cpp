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
  return values_.contains(cell) && std::ranges::count(values_.at(cell), value, &Entry::first) > 0;
}

std::vector<calendar::Time> Ledger::record(const std::string& cell, const std::string& exported,
                                           const std::string& value, calendar::Time now) {
  std::vector<Entry>& values = values_[cell];
  // Once the platform has shown a later value, an earlier one can return only by a person's hand.
  const auto shown = std::ranges::find(values, exported, &Entry::first);
  const bool found = shown != values.end();
  if (found) values.erase(values.begin(), shown);
  std::vector<calendar::Time> unseen;
  for (size_t i = found ? 1 : 0; i < values.size(); ++i) {
    if (values[i].first != value) unseen.push_back(values[i].second);
  }
  if (values.empty() || values.back().first != value) values.emplace_back(value, now);
  return unseen;
}

}  // namespace warpgrade::gradebook
