#include "author/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"

namespace warpgrade::author {
namespace {

using Outcome = Check::Outcome;

std::string score_of(const model::Submission& graded) {
  return fmt::format("{}/{}", model::format_points(graded.score),
                     model::format_points(graded.max_score));
}

std::string describe_fault(const model::Fault& fault) {
  return fault.place.line == 0
             ? std::string(name_of(fault.kind))
             : fmt::format("{} at line {}", name_of(fault.kind), fault.place.line);
}

const model::Fault* first_error(const model::Submission& graded, std::optional<Kind> kind = {}) {
  const auto found = std::ranges::find_if(graded.findings, [&](const model::Fault& fault) {
    return fault.severity == Severity::error && fault.kind == kind.value_or(fault.kind);
  });
  return found == graded.findings.end() ? nullptr : &*found;
}

std::string what_it_got(const model::Submission& graded) {
  const model::Fault* fault = first_error(graded);
  if (fault == nullptr) return "no error";
  return fmt::format("{} in {}: {}", describe_fault(*fault), fault->tests.front(),
                     printable_line(fault->message));
}

/// Empty if the solution earns exactly the rules that it should.
std::string surprise_in_rules(const lab::Solution& solution, const model::Submission& graded) {
  for (const model::Rule& rule : graded.rules) {
    const bool should_miss = std::ranges::count(solution.misses, rule.name) > 0;
    if (rule.verdict == model::Verdict::failed && !should_miss) {
      return fmt::format("misses the rule {}: {}", rule.name, rule.note);
    }
    if (rule.verdict == model::Verdict::passed && should_miss) {
      return fmt::format("earns the rule {}, which lab.yaml says it misses", rule.name);
    }
  }
  return {};
}

/// What to change in the lab, if a right solution gets this error.
std::string_view advice_on(const lab::Lab& lab, Kind error) {
  const bool checks_itself = lab.run.outlet == lab::Outlet::own_check;
  switch (error) {
    case Kind::no_output:
      if (lab.run.outlet == lab::Outlet::wb_solution)
        return "; a program that does not call wbSolution needs another 'run'";
      if (lab.run.outlet == lab::Outlet::standard_output)
        return "; the first of 'outputs' is what it prints";
      return checks_itself ? "" : "; 'outputs' names the files that it, or the driver, writes";
    case Kind::wrong_answer:
      if (checks_itself) return "; see that must_print and must_not_print fit what it prints";
      return "; check the expected answer, and how 'outputs' compares it";
    case Kind::no_kernel:
      return checks_itself ? "; its check must fail when the kernels' results are wrong"
                           : "; 'kernel_work: none' allows an answer that the host computes";
    case Kind::timeout:
      return checks_itself ? "; make it smaller with 'set' or 'args', or raise 'limits'"
                           : "; use smaller cases, or raise 'limits'";
    default:
      return "";
  }
}

Check check_starter(const lab::Lab& lab, const model::Submission& graded) {
  if (graded.status == model::Status::ungraded)
    return {Outcome::ungraded, "starter", graded.reason};
  if (model::is_clean(graded)) {
    return {Outcome::failed, "starter",
            lab.run.outlet == lab::Outlet::own_check
                ? "gets full marks as it is; if its check only prints a verdict, add must_print or "
                  "must_not_print"
                : "gets full marks as it is"};
  }
  if (first_error(graded, Kind::compile_error) != nullptr) {
    return {Outcome::warning, "starter",
            "fails because it does not compile: " + what_it_got(graded)};
  }
  return {Outcome::passed, "starter", "fails, with " + score_of(graded)};
}

/// A path with a typo names nothing that students get.
void check_paths(const source::Assignment& lab, std::vector<Check>& checks) {
  if (lab.starter.empty()) return;
  const auto check = [&](const char* key, const std::vector<std::string>& paths,
                         const char* below) {
    for (const std::string& path : paths) {
      const auto fits = [&](const source::SourceFile& file) {
        return source::matches_glob(path + below, file.name) || source::replaces(path, file.name);
      };
      if (path.empty() || std::ranges::any_of(lab.starter, fits) ||
          std::ranges::any_of(lab.supplied, fits))
        continue;
      checks.push_back(
          {Outcome::warning, "lab.yaml",
           fmt::format("'{}' names {}, which is in neither starter/ nor supplied/", key, path)});
    }
  };
  check("hand_in", lab.hand_in, "");
  check("sources", lab.sources, "");
  check("include", lab.project.include_folders, "/**/*");
}

model::Submission grade_paths(const run::Judge& judge, const std::vector<fs::path>& paths) {
  return judge.score(judge.observe_cached(intake::read_submission(paths, judge.wanted())));
}

Check grade_and_check(const lab::Lab& lab, const run::Judge& judge, const lab::Solution& solution) {
  const std::string_view backend = lab::name_of(solution.backend);
  if (solution.backend != lab::Backend::any && backend != lab::name_of(judge.options().backend)) {
    return {Outcome::skipped, "solutions/" + solution.name,
            fmt::format("only with --backend {}", backend)};
  }
  const model::Submission graded = grade_paths(judge, {solution.path});
  Check check = check_solution(solution, graded);
  if (const model::Fault* fault = first_error(graded); fault != nullptr && !solution.finding) {
    check.detail += advice_on(lab, fault->kind);
  }
  return check;
}

}  // namespace

Check check_solution(const lab::Solution& solution, const model::Submission& graded) {
  const std::string subject = "solutions/" + solution.name;
  if (graded.status == model::Status::ungraded) return {Outcome::ungraded, subject, graded.reason};
  if (!solution.finding) {
    if (first_error(graded) != nullptr) {
      return {Outcome::failed, subject, "should pass, but gets " + what_it_got(graded)};
    }
    const std::string surprise = surprise_in_rules(solution, graded);
    if (!surprise.empty()) return {Outcome::failed, subject, surprise};
    return {Outcome::passed, subject, "passes, with " + score_of(graded)};
  }
  if (const model::Fault* fault = first_error(graded, solution.finding)) {
    return {Outcome::passed, subject,
            fmt::format("gets {}, and {}", describe_fault(*fault), score_of(graded))};
  }
  if (graded.findings_from == "none" && first_error(graded, Kind::compile_error) == nullptr &&
      solution.finding != Kind::wrong_answer && solution.finding != Kind::compile_error) {
    return {Outcome::skipped, subject,
            fmt::format("no tool here can find {}; see grade doctor", name_of(*solution.finding))};
  }
  return {
      Outcome::failed, subject,
      fmt::format("should get {}, but gets {}", name_of(*solution.finding), what_it_got(graded))};
}

std::vector<Check> verify_lab(const lab::Lab& lab, run::Options options) {
  if (!options.secret_seed) options.secret_seed.emplace("the seed of grade verify");
  options.speed_meter = nullptr;
  const int jobs = std::exchange(options.jobs, 1);
  const Check data = check_committed_data(lab);
  // Nothing is graded against stale data.
  if (data.outcome == Outcome::failed) return {data};
  const run::Judge judge(lab, std::move(options));
  std::vector<Check> checks{data, check_zero_answer(lab)};
  check_paths(lab.assignment, checks);
  const size_t starter = checks.size();
  checks.resize(starter + 1 + lab.solutions.size());
  parallel_for(1 + lab.solutions.size(), jobs, [&](size_t turn) {
    Check& check = checks[starter + turn];
    if (turn > 0) {
      check = grade_and_check(lab, judge, lab.solutions[turn - 1]);
    } else if (lab.assignment.starter.empty()) {
      check = {Outcome::skipped, "starter", "the lab has none"};
    } else {
      check = check_starter(lab, grade_paths(judge, {lab.folder / "starter"}));
    }
  });
  const auto is_right = [](const lab::Solution& solution) { return !solution.finding; };
  if (std::ranges::none_of(lab.solutions, is_right)) {
    checks.push_back({Outcome::warning, "solutions/",
                      "holds no right solution, so nothing shows that the lab can be passed"});
  }
  return checks;
}

}  // namespace warpgrade::author
