#include "cli/gradebook_file.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include <ctime>

#include "base/error.h"
#include "lab/catalog.h"

namespace warpgrade::cli {

// A stored result has the lab's name, but people more often use its alias.
std::vector<std::string> names_of_lab(const std::string& word) {
  try {
    lab::Lab lab = lab::find_lab(word);
    lab.aliases.insert(lab.aliases.end(), {lab.name, lab.title});
    return lab.aliases;
  } catch (const UsageError&) {
    return {word};
  }
}

gradebook::Gradebook open_gradebook(const std::string& lab, const FileReportArguments& arguments) {
  const std::string& file = *arguments.gradebook;
  std::error_code ignored;
  if (!fs::exists(file, ignored) || fs::is_directory(file, ignored)) {
    throw UsageError(fmt::format("there is no gradebook file {}", file));
  }
  return gradebook::Gradebook::read(read_file(file), file,
                                    {arguments.gradebook_column.value_or(""),
                                     names_of_lab(arguments.lab.empty() ? lab : arguments.lab)});
}

void add_gradebook(const model::Result& result, store::OutputFolder& folder,
                   const FileReportArguments& arguments, FileRemarks& remarks) {
  const fs::path written = store::work_folder(folder.path()) / "gradebook.json";
  gradebook::Ledger ledger(fs::exists(written) ? read_file(written) : "");
  struct stat exported{};
  ::stat(arguments.gradebook->c_str(), &exported);
  const gradebook::Filled filled =
      open_gradebook(result.lab, arguments)
          .fill(result, ledger, {exported.st_mtime, std::time(nullptr)});
  write_private_file(written, ledger.to_json());
  folder.add("gradebook.csv", filled.text);
  remarks.notes.push_back(
      fmt::format("{}: {}", filled.summary, (folder.path() / "gradebook.csv").string()));
  for (const std::string& warning : filled.warnings) remarks.warnings.push_back(warning);
}

}  // namespace warpgrade::cli
