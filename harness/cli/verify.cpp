#include "author/verify.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/grading.h"
#include "lab/catalog.h"

namespace warpgrade::cli {
namespace {

using report::terminal::Ink;
using CheckOutcome = author::Check::Outcome;

struct VerifyArguments : JudgingArguments {
  std::vector<std::string> labs;
  bool update = false;

  Options options() {
    return Options{
               {"LAB...", &labs, "By default those in this folder's labs/, else all"},
               {"--update", &update, "First write the committed cases again from the generator"}} +
           judging_options();
  }
};

/// In the order of Check::Outcome.
const std::array<report::terminal::Cell, 5> kCheckCells{{{"pass", Ink::green},
                                                         {"warn", Ink::yellow},
                                                         {"skip", Ink::dim},
                                                         {"FAIL", Ink::red},
                                                         {"ungraded", Ink::yellow}}};

std::vector<fs::path> labs_to_verify(const VerifyArguments& arguments) {
  std::vector<fs::path> folders;
  folders.reserve(arguments.labs.size());
  for (const std::string& name : arguments.labs) {
    folders.push_back(lab::find_lab(name).folder);
  }
  if (folders.empty()) folders = lab::lab_folders({lab::lab_roots().front()});
  if (folders.empty()) folders = lab::lab_folders();
  return folders;
}

int verify_one(const fs::path& folder, const VerifyArguments& arguments) {
  const lab::Lab lab = lab::load_lab(folder);
  const run::Options options = judge_options(lab, arguments);
  if (arguments.update) {
    note(fmt::format("wrote {} of {} again",
                     counted(author::regenerate_committed_data(lab), "committed case"), lab.name));
  }
  std::optional<Waiting> waiting(std::in_place, "verifying " + lab.name);
  const std::vector<author::Check> checks = author::verify_lab(lab, options);
  waiting.reset();
  std::vector<report::terminal::Row> rows;
  rows.reserve(checks.size());
  for (const author::Check& check : checks) {
    rows.push_back({kCheckCells[static_cast<size_t>(check.outcome)],
                    {check.subject},
                    {check.detail, check.outcome >= CheckOutcome::failed ? Ink::plain : Ink::dim}});
  }
  report::terminal::Page page = output_page();
  page.put(lab.name, Ink::bold)
      .put(fmt::format(" ({} back end)", lab::name_of(options.backend)), Ink::dim);
  print(page.end_line().table(rows).gap().text());
  const auto any = [&](CheckOutcome outcome) {
    return std::ranges::count(checks, outcome, &author::Check::outcome) > 0;
  };
  if (any(CheckOutcome::ungraded)) return kExitUngraded;
  return any(CheckOutcome::failed) ? kExitUsage : kExitPassed;
}

int run_verify(const VerifyArguments& arguments) {
  confirm_if_unconfined(judge_options(arguments));
  const std::vector<fs::path> folders = labs_to_verify(arguments);
  int worst = kExitPassed;
  size_t verified = 0;
  for (const fs::path& folder : folders) {
    int status = kExitUsage;
    try {
      status = verify_one(folder, arguments);
    } catch (const UsageError& error) {
      complain(error.what());
    }
    worst = std::max(worst, status);
    if (status == kExitPassed) ++verified;
  }
  const std::string summary =
      fmt::format("{} of {} verified", verified, counted(folders.size(), "lab"));
  print(output_page().put(summary, worst == kExitPassed ? Ink::green : Ink::red).end_line().text());
  return worst;
}

const Registration verify_registration(
    run_verify,
    {
        .name = "verify",
        .summary = "Test labs: their data, starter and example solutions",
        .examples = {{"grade verify saxpy", "Test one lab"},
                     {"grade verify saxpy --update", "The same, after a change to its generator"}},
    });

}  // namespace
}  // namespace warpgrade::cli
