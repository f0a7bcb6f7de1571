#include "store/ledger.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/installation.h"
#include "base/text.h"
#include "store/sealed.h"

namespace warpgrade::store {

Ledger::Ledger(const fs::path& place, const fs::path& own_copy) {
  if (!own_copy.empty()) copies_.push_back(own_copy);
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(place), ignored);
  copies_.push_back(cache_dir("written") / Hasher().add(real.string()).hex());
  for (const fs::path& copy : copies_) {
    const std::optional<std::string> text = read_sealed(copy);
    if (!text) continue;
    const std::vector<std::string_view> fields = split(*text, '\0');
    for (size_t i = 0; i + 1 < fields.size(); i += 2) {
      digests_[std::string(fields[i])].emplace(fields[i + 1]);
    }
    return;
  }
}

bool Ledger::holds(const std::string& name, std::string_view contents) const {
  return knows(name) && digests_.at(name).contains(Hasher().add(contents).hex());
}

std::vector<std::string> Ledger::names() const {
  std::vector<std::string> all;
  all.reserve(digests_.size());
  for (const auto& [name, digests] : digests_) all.push_back(name);
  return all;
}

void Ledger::add(const std::string& name, std::string_view contents) {
  digests_[name].insert(Hasher().add(contents).hex());
}

void Ledger::save() const {
  std::string text;
  for (const auto& [name, digests] : digests_) {
    for (const std::string& digest : digests) text += name + '\0' + digest + '\0';
  }
  for (const fs::path& copy : copies_) {
    try {
      write_sealed(copy, text);
    } catch (const GraderFailure&) {
      continue;
    }
  }
}

}  // namespace warpgrade::store
