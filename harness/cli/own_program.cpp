#include "cli/own_program.h"

#include <fmt/core.h>

#include "compile/project_tools.h"

namespace warpgrade::cli {

intake::Submission read_own_program(const std::vector<fs::path>& paths,
                                    const std::vector<fs::path>& include_folders) {
  const intake::Wanted wanted{.is_own_work = true, .header_folders = include_folders};
  std::error_code ignored;
  const bool is_folder = paths.size() == 1 && fs::is_directory(paths.front(), ignored);
  const fs::path folder = is_folder ? fs::canonical(paths.front()) : "";
  const auto listing = is_folder ? compile::list_build(folder) : std::nullopt;
  if (!listing) return intake::read_submission(paths, wanted);

  const auto commands = listing->database.empty()
                            ? intake::commands_in_script(listing->script, folder)
                            : intake::commands_in_database(listing->database, folder);
  intake::Submission submission = intake::read_project(folder, intake::inputs_of(commands), wanted);
  if (submission.problem == intake::Problem::no_source) {
    submission = intake::read_submission(paths, wanted);
    submission.notes.push_back(
        fmt::format("{} was not followed: {}", listing->origin,
                    listing->failure.empty() ? "it compiles no main function" : listing->failure));
    if (submission.problem != intake::Problem::none)
      submission.explanation += "; " + submission.notes.back();
  } else if (!listing->failure.empty()) {
    submission.notes.push_back(
        fmt::format("{} was followed only in part: {}", listing->origin, listing->failure));
  }
  if (!listing->failure.empty()) {
    submission.doubt =
        fmt::format("it does not build, but {} could not be followed to its end", listing->origin);
  }
  return submission;
}

}  // namespace warpgrade::cli
