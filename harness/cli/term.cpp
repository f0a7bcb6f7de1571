#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/console.h"
#include "cli/gradebook_file.h"
#include "cli/stored_results.h"
#include "report/term_reports.h"
#include "term/join.h"

namespace warpgrade::cli {
namespace {

struct TermArguments {
  std::vector<std::string> results;
  std::string out;
  std::vector<std::string> weights;

  Options options() {
    return {{"RESULT...", &results, "Each lab's --out folder", Need::required},
            {"--out DIR", &out, "Write the term's grades.csv and index.html", Need::required},
            {"--weight LAB=NUMBER...", &weights,
             "A lab's weight, by its name or its folder's; by default, all weigh the same"}};
  }
};

std::string folder_name_of(const std::string& path) {
  const fs::path file = fs::weakly_canonical(fs::absolute(result_file(path)));
  return (file.filename() == "results.json" ? file.parent_path().filename() : file.stem()).string();
}

/// A lab that is set twice goes by its folders.
std::vector<model::TermLab> labs_of(const std::vector<model::Result>& results,
                                    const TermArguments& arguments) {
  std::vector<model::TermLab> labs;
  for (size_t i = 0; i < results.size(); ++i) {
    const std::string& path = arguments.results[i];
    if (results[i].shard)
      throw UsageError(path + " is one shard of a class: join them with grade merge");
    if (!results[i].only_cases.empty() || results[i].lab.empty()) {
      throw UsageError(path + " has no grades: it is not of a whole lab");
    }
    const bool twice = std::ranges::count(results, results[i].lab, &model::Result::lab) > 1;
    const std::string name = twice ? folder_name_of(path) : results[i].lab;
    if (std::ranges::count(labs, name, &model::TermLab::name) > 0) {
      throw UsageError(fmt::format("two of the results are named {}: give each lab once", name));
    }
    const fs::path page = fs::absolute(result_file(path)).replace_filename("index.html");
    labs.push_back({name, results[i].title, arguments.weights.empty() ? 1.0 : -1.0,
                    fs::proximate(page, fs::absolute(arguments.out)).string()});
  }
  return labs;
}

void set_weights(std::vector<model::TermLab>& labs, const TermArguments& arguments) {
  for (const std::string& given : arguments.weights) {
    const size_t sign = std::min(given.rfind('='), given.size());
    const std::string name = given.substr(0, sign);
    std::string number = given.substr(std::min(sign + 1, given.size()));
    if (number.ends_with('%')) number.pop_back();
    const double weight = gradebook::parse_points(number).value_or(-1);
    if (weight < 0)
      throw UsageError(fmt::format("--weight takes the likes of lab7=30, not '{}'", given));
    const std::vector<std::string> meant = names_of_lab(name);
    size_t i = 0;
    while (i < labs.size() && labs[i].name != name && arguments.results[i] != name &&
           folder_name_of(arguments.results[i]) != name) {
      ++i;
    }
    if (i == labs.size())
      i = std::ranges::find_first_of(labs, meant, {}, &model::TermLab::name) - labs.begin();
    if (i == labs.size())
      throw UsageError(fmt::format("--weight names '{}', which is none of the labs", name));
    labs[i].weight = weight;
  }
  for (const model::TermLab& lab : labs) {
    if (lab.weight < 0)
      throw UsageError(
          fmt::format("{} has no --weight: give one for every lab, or none", lab.name));
  }
  if (std::ranges::count(labs, 0, &model::TermLab::weight) == std::ssize(labs))
    throw UsageError("every --weight is 0");
}

int run_term(const TermArguments& arguments) {
  if (fs::exists(result_file(arguments.out))) {
    throw UsageError(
        fmt::format("{} is a file or holds a lab's reports: choose another --out", arguments.out));
  }
  std::vector<model::Result> results;
  std::vector<std::string> warnings;
  for (const std::string& path : arguments.results) {
    std::vector<std::string> own;
    results.push_back(read_stored_result(path, &own));
    for (const std::string& warning : own) warnings.push_back(path + ": " + warning);
  }
  std::vector<model::TermLab> labs = labs_of(results, arguments);
  set_weights(labs, arguments);
  const model::Term term = term::join_labs(std::move(labs), results);

  if (!fs::exists(arguments.out)) make_private_folder(fs::absolute(arguments.out));
  store::OutputFolder folder(arguments.out);
  folder.add("grades.csv", report::term_csv(term));
  folder.add("index.html", report::term_page(term));
  const store::OutputFolder::Outcome outcome = folder.commit();
  print(report::terminal_term_report(term, report::terminal_style_for(STDOUT_FILENO)));
  std::ranges::for_each(warnings, warn);
  std::ranges::for_each(outcome.warnings, warn);
  outcome.throw_if_failed();
  note(fmt::format("wrote the term's grades: open {}", (folder.path() / "index.html").string()));
  const auto is_open = [](const model::TermStudent& student) {
    return student.status != model::Status::graded;
  };
  return std::ranges::any_of(term.students, is_open) ? kExitUngraded : kExitPassed;
}

const Registration term_registration(
    run_term,
    {
        .name = "term",
        .summary = "Join the results of several labs into one gradebook",
        .examples = {{"grade term lab1 lab2 --out term", "A column for each lab, and the total"},
                     {"grade term lab1 lab2 --out term --weight lab1=30 --weight lab2=70",
                      "With weights"}},
    });

}  // namespace
}  // namespace warpgrade::cli
