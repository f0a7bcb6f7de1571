#include "author/new_lab.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/installation.h"
#include "lab/case_data.h"

namespace warpgrade::author {
namespace {

/// Larger cases are generated on first use and need no place in a repository.
constexpr int kLargestCommittedLength = 1000;

void check_new_name(const std::string& name) {
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '-' || c == '_'; };
  if (name.empty() || name.front() == '-' || !std::ranges::all_of(name, allowed)) {
    throw UsageError(fmt::format("'{}' cannot name a lab: use letters, digits, '-' and '_'", name));
  }
}

lab::Lab write_new_lab(const fs::path& folder) {
  const fs::path pattern = fs::canonical(share_dir() / "new-lab");
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(pattern)) {
    if (!entry.is_regular_file()) continue;
    write_file(folder / entry.path().lexically_relative(pattern), read_file(entry.path()));
  }
  lab::Lab lab = lab::load_lab(folder);
  for (const lab::Case& test : lab.cases) {
    if (test.secret || std::stoi(test.params.at("n")) > kLargestCommittedLength) continue;
    lab::generate_case(lab, test, test.seed, lab.datasets / test.name, lab.expected / test.name);
  }
  return lab;
}

lab::Lab make_lab(const fs::path& root, const std::string& name, const auto& write) {
  check_new_name(name);
  const std::vector<fs::path> folders{root / "labs" / name, root / "datasets" / name,
                                      root / "expected" / name};
  for (const fs::path& folder : folders) {
    if (!fs::exists(fs::symlink_status(folder))) continue;
    throw UsageError(fmt::format("{} already exists", fs::proximate(folder).string()));
  }
  try {
    lab::Lab lab = write(folders.front());
    const fs::path schema = root / "labs/lab.schema.json";
    if (!fs::exists(schema)) write_file(schema, read_file(share_dir() / "labs/lab.schema.json"));
    return lab;
  } catch (const std::exception&) {
    std::error_code ignored;
    for (const fs::path& folder : folders) fs::remove_all(folder, ignored);
    throw;
  }
}

}  // namespace

lab::Lab make_new_lab(const fs::path& root, const std::string& name) {
  return make_lab(root, name, write_new_lab);
}

lab::Lab make_new_lab(const fs::path& root, const std::string& name, const Draft& draft) {
  return make_lab(root, name, [&](const fs::path& folder) {
    for (const auto& [path, contents] : draft.files) write_file(folder / path, contents);
    return lab::load_lab(folder);
  });
}

}  // namespace warpgrade::author
