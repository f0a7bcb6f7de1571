#include "run/evidence_store.h"

#include "base/error.h"

namespace warpgrade::run {
namespace {

fs::path evidence_file(const fs::path& folder, const std::string& key) {
  return folder / (key + ".json");
}

std::optional<model::Evidence> load_evidence(const fs::path& file) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return std::nullopt;
  try {
    return model::parse_evidence(read_file(file));
  } catch (const GraderFailure&) {
    return std::nullopt;
  }
}

}  // namespace

class EvidenceStore::Turn {
 public:
  Turn(EvidenceStore& store, std::string key) : store_(store), key_(std::move(key)) {
    std::unique_lock lock(store_.mutex_);
    store_.turn_ended_.wait(lock, [&] { return store_.busy_keys_.insert(key_).second; });
  }
  ~Turn() {
    const std::lock_guard lock(store_.mutex_);
    store_.busy_keys_.erase(key_);
    store_.turn_ended_.notify_all();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

 private:
  EvidenceStore& store_;
  std::string key_;
};

EvidenceStore::EvidenceStore(std::vector<fs::path> folders, bool reuse)
    : folders_(std::move(folders)), reuse_(reuse) {}

EvidenceStore::Found EvidenceStore::find_or_observe(
    const std::string& key, const std::function<model::Evidence()>& observe) {
  const Turn turn(*this, key);
  for (size_t i = 0; reuse_ && i < folders_.size(); ++i) {
    if (auto stored = load_evidence(evidence_file(folders_[i], key))) {
      return {std::move(*stored), true};
    }
  }
  model::Evidence evidence = observe();
  if (model::is_worth_storing(evidence)) {
    const std::string json = model::to_json(evidence);
    for (const fs::path& folder : folders_) write_file(evidence_file(folder, key), json);
  }
  return {std::move(evidence), false};
}

}  // namespace warpgrade::run
