#include <fmt/format.h>

#include <cstdlib>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "lab/case_data.h"
#include "sandbox/sandbox.h"

namespace warpgrade::lab {

std::optional<SecretSeed> SecretSeed::find(const fs::path& file) {
  const char* variable = std::getenv("WARPGRADE_SECRET_SEED");
  const fs::path path = file.empty() && variable != nullptr ? fs::path(variable) : file;
  if (path.empty()) return std::nullopt;
  // The variable may hold the secret itself by mistake, so no message repeats its value.
  const std::string name =
      file.empty() ? "the file that WARPGRADE_SECRET_SEED names" : file.string();
  std::string text;
  try {
    text = decode_text(read_file(path));
  } catch (const GraderFailure&) {
    throw UsageError(fmt::format("cannot read the secret seed from {}", name));
  }
  if (trim(text).empty()) throw UsageError(fmt::format("the secret seed in {} is empty", name));
  if (fs::is_regular_file(path)) sandbox::hide(fs::canonical(path));
  return SecretSeed(text);
}

SecretSeed::SecretSeed(std::string_view text) : digest_(Hasher().add(trim(text)).hex()) {}

uint64_t SecretSeed::seed_for(const Lab& lab, const Case& test) const {
  Hasher hasher;
  hasher.add(digest_).add(lab.name).add(test.name).add(std::to_string(test.seed));
  return std::stoull(hasher.hex().substr(0, 16), nullptr, 16);
}

std::string SecretSeed::fingerprint() const { return Hasher().add(digest_).hex(); }

}  // namespace warpgrade::lab
