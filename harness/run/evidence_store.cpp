#include "run/evidence_store.h"

#include <chrono>

#include "base/error.h"
#include "store/sealed.h"

namespace warpgrade::run {
namespace {

constexpr int kMostObservations = 3;

fs::path evidence_file(const fs::path& folder, const std::string& key) {
  return folder / (key + ".json");
}

std::optional<model::Evidence> load_evidence(const fs::path& file) {
  const std::optional<std::string> text = store::read_sealed(file);
  return text ? model::parse_evidence(*text) : std::nullopt;
}

/// Grading on every save leaves much evidence that nobody will ask for again.
void forget_old_evidence(const fs::path& folder) {
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::days(14);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.last_write_time(ignored) < oldest) fs::remove(entry.path(), ignored);
  }
}

/// Stored evidence only saves time, so trouble with it is no reason to fail.
void save_evidence(const fs::path& file, const std::string& json) {
  try {
    make_private_folder(file.parent_path());
    store::write_sealed(file, json);
  } catch (const GraderFailure&) {
    return;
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
  for (int attempt = 1; attempt < kMostObservations && !evidence.failure.empty(); ++attempt) {
    evidence = observe();
  }
  if (model::is_worth_storing(evidence)) {
    const std::string json = model::to_json(evidence);
    for (const fs::path& folder : folders_) save_evidence(evidence_file(folder, key), json);
    if (key.starts_with("00")) forget_old_evidence(folders_.front());
  }
  return {std::move(evidence), false};
}

}  // namespace warpgrade::run
