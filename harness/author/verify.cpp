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

Check check_starter(const model::Submission& graded) {
  if (graded.status == model::Status::ungraded)
    return {Outcome::ungraded, "starter", graded.reason};
  if (model::is_clean(graded)) return {Outcome::failed, "starter", "gets full marks as it is"};
  if (first_error(graded, Kind::compile_error) != nullptr) {
    return {Outcome::warning, "starter",
            "fails because it does not compile: " + what_it_got(graded)};
  }
  return {Outcome::passed, "starter", "fails, with " + score_of(graded)};
}

model::Submission grade_paths(const run::Judge& judge, const std::vector<fs::path>& paths) {
  return judge.score(judge.observe_cached(intake::read_submission(paths, judge.wanted())));
}

Check grade_and_check(const run::Judge& judge, const lab::Solution& solution) {
  const std::string_view backend = lab::name_of(solution.backend);
  if (solution.backend != lab::Backend::any && backend != lab::name_of(judge.options().backend)) {
    return {Outcome::skipped, "solutions/" + solution.name,
            fmt::format("only with --backend {}", backend)};
  }
  return check_solution(solution, grade_paths(judge, {solution.path}));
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
  const run::Judge judge(lab, std::move(options));

  std::vector<Check> checks{check_committed_data(lab), check_zero_answer(lab)};
  const size_t starter = checks.size();
  checks.resize(starter + 1 + lab.solutions.size());
  parallel_for(1 + lab.solutions.size(), jobs, [&](size_t turn) {
    Check& check = checks[starter + turn];
    if (turn > 0) {
      check = grade_and_check(judge, lab.solutions[turn - 1]);
    } else if (lab.starter.empty()) {
      check = {Outcome::skipped, "starter", "the lab has none"};
    } else {
      check = check_starter(grade_paths(judge, {lab.starter.front().parent_path()}));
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
