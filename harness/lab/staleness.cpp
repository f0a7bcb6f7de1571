#include "lab/staleness.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/installation.h"
#include "compare/compare.h"
#include "formats/data_file.h"

namespace warpgrade::lab {
namespace {

constexpr auto kCaseFiles = {&CaseData::inputs, &CaseData::expected, &CaseData::bounds};

/// By value, since an editor or Git may have changed a committed file's blanks and line ends, and
/// another machine's maths library a last digit.
std::optional<std::string> difference_between(const fs::path& generated, const fs::path& committed,
                                              bool is_float) {
  if (generated.empty() || committed.empty()) {
    return generated == committed ? std::nullopt : std::optional("only one of them has the file");
  }
  const std::string wanted = read_file(generated);
  const std::string found = read_file(committed);
  if (wanted == found) return std::nullopt;
  const compare::Tolerance tolerance{.relative = is_float ? 3e-7 : 0};
  const auto format = formats::format_of(committed).value_or(formats::Format::text);
  const bool binary = format == formats::Format::npy || format == formats::Format::image ||
                      generated.extension() != committed.extension();
  std::optional<compare::Difference> difference;
  if (!binary) difference = compare::compare_text(wanted, found, tolerance);
  if (binary || (difference && format != formats::Format::text)) {
    difference = compare::compare_arrays(formats::read_array(generated),
                                         formats::read_array(committed), tolerance);
  }
  return difference ? std::optional(difference->message) : std::nullopt;
}

bool holds_floats(const Lab& lab, std::vector<fs::path> CaseData::* files, size_t index) {
  const DataType type =
      files == &CaseData::inputs ? lab.inputs[index].type : lab.outputs[index].type;
  return type == DataType::float32 || type == DataType::float64 ||
         (files != &CaseData::inputs && lab.outputs[index].compare == Compare::tolerance);
}

}  // namespace

std::optional<std::string> staleness_of(const Lab& lab, const Case& test,
                                        const CaseData& committed) {
  const TempDir scratch;
  const CaseData fresh =
      generate_case(lab, test, test.seed, scratch.path() / "in", scratch.path() / "out");
  for (const auto files : kCaseFiles) {
    for (size_t i = 0; i < (fresh.*files).size(); ++i) {
      const fs::path& file = (committed.*files)[i];
      const auto difference =
          difference_between((fresh.*files)[i], file, holds_floats(lab, files, i));
      if (!difference) continue;
      return fmt::format(
          "{} is not what the {} gives ({}); grade verify {} --update writes it again",
          file.empty() ? test.name : fs::proximate(file).string(),
          lab.reference.empty() || files == &CaseData::inputs ? "generator" : "reference",
          *difference, lab.name);
    }
  }
  return std::nullopt;
}

void require_fresh(const Lab& lab, const Case& test, const CaseData& committed) {
  if (!can_generate(lab, test)) return;
  Hasher key;
  key.add(recipe_of_case(lab, test, test.seed));
  for (const auto files : kCaseFiles) {
    for (const fs::path& file : committed.*files) key.add(file.empty() ? "" : read_file(file));
  }
  const fs::path mark = cache_dir("fresh-cases") / key.hex();
  if (fs::exists(mark)) return;
  std::optional<std::string> stale;
  try {
    stale = staleness_of(lab, test, committed);
  } catch (const UsageError&) {
    return;
  }
  if (stale) {
    throw UsageError(fmt::format("{}. If the case was written by hand, create the empty file {}",
                                 *stale,
                                 fs::proximate(lab.expected / test.name / "by-hand").string()));
  }
  write_file(mark, "");
}

}  // namespace warpgrade::lab
