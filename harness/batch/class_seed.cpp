#include "batch/class_seed.h"

#include <random>

#include "base/hash.h"
#include "base/text.h"
#include "store/sealed.h"

namespace warpgrade::batch {

std::string random_seed() {
  std::random_device device("/dev/urandom");
  Hasher hasher;
  for (int word = 0; word < 8; ++word) hasher.add(std::to_string(device()));
  return hasher.hex();
}

std::string seed_from_class(const intake::Roster& roster) {
  Hasher hasher;
  for (const intake::Student& student : roster.students()) {
    hasher.add(student.id);
    const intake::Submission submission = roster.read(student);
    for (const auto& file : submission.files) hasher.add(file.bytes);
  }
  return hasher.hex();
}

fs::path kept_seed(const fs::path& folder, const std::function<std::string()>& make) {
  // A new seed means new cases for everyone, so one damaged file must not cause it.
  const fs::path file = folder / "seed";
  const fs::path spare = folder / "spare" / "seed";
  const FileLock lock(folder / "seed.lock");
  const std::optional<std::string> first = store::read_sealed(file);
  const std::optional<std::string> second = store::read_sealed(spare);
  const std::string seed = first ? *first : second ? *second : make() + '\n';
  if (first != seed) store::write_sealed(file, seed);
  if (second != seed) store::write_sealed(spare, seed);
  return file;
}

fs::path keep_seed(const fs::path& folder, const std::string& seed) {
  store::write_sealed(folder / "seed", seed + '\n');
  return folder / "seed";
}

void pass_on_seed(const fs::path& from, const fs::path& to) {
  if (const std::optional<std::string> seed = store::read_sealed(from / "seed")) {
    kept_seed(to, [&] { return std::string(trim(*seed)); });
  }
}

}  // namespace warpgrade::batch
