#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "model/evidence.h"
#include "run/dependence.h"
#include "run/prepared_case.h"

namespace warpgrade::run {

/// A case whose data is read when first needed, and then serves every submission. Thread safe.
class LoadedCase {
 public:
  /// All three must outlive it.
  LoadedCase(const lab::Lab& lab, const lab::Case& spec, const std::optional<lab::SecretSeed>& seed)
      : lab_(lab), spec_(spec), seed_(seed) {}

  const lab::Case& spec() const { return spec_; }
  const PreparedCase& prepared() const;
  /// Zeros for a case that only a real GPU runs: it has no counters, and can be huge.
  const model::DataSizes& sizes() const;
  const Dependence& dependence() const;

  uintmax_t input_file_bytes() const;
  /// The input itself if it is short, else where it lies.
  std::string describe_input() const;

 private:
  const lab::Lab& lab_;
  const lab::Case& spec_;
  const std::optional<lab::SecretSeed>& seed_;
  mutable std::mutex mutex_;
  mutable std::optional<PreparedCase> prepared_;
  mutable model::DataSizes sizes_;
  mutable std::optional<Dependence> dependence_;
};

}  // namespace warpgrade::run
