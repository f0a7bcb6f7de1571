#include "report/junit.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

std::string xml_text(std::string_view raw) {
  const std::string text = printable(raw);
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    // U+FFFE and U+FFFF are valid UTF-8, but not allowed in XML.
    if (text.compare(i, 3, "\xEF\xBF\xBE") == 0 || text.compare(i, 3, "\xEF\xBF\xBF") == 0) {
      out += "\uFFFD";
      i += 2;
    } else if (std::string_view("<>&\"'").find(text[i]) != std::string_view::npos) {
      out += fmt::format("&#{};", static_cast<int>(text[i]));
    } else {
      out += text[i];
    }
  }
  return out;
}

struct JunitCase {
  std::string name;
  std::string_view outcome;  ///< the child element: "failure", "error", "skipped" or none
  std::string message;
  std::string body;
};

std::vector<JunitCase> junit_cases(const model::Submission& submission) {
  using model::Verdict;
  std::vector<JunitCase> cases;
  const bool graded = submission.status == model::Status::graded;
  if (!graded) cases.push_back({"grading", "error", submission.reason, submission.reason});
  for (const auto& [name, item, explanation] : scored_items(submission)) {
    const bool skipped = item->verdict == Verdict::skipped || item->verdict == Verdict::ungraded;
    const bool failed = item->verdict == Verdict::failed;
    const std::string points = fmt::format("{} of {} points", model::format_points(item->score),
                                           model::format_points(item->max_score));
    cases.push_back({name, skipped ? "skipped" : (failed ? "failure" : ""),
                     skipped ? item->note : points, explanation});
  }
  return cases;
}

struct JunitCounts {
  size_t tests = 0;
  size_t failures = 0;
  size_t errors = 0;
  size_t skipped = 0;

  void add(const std::vector<JunitCase>& cases) {
    tests += cases.size();
    failures += std::ranges::count(cases, "failure", &JunitCase::outcome);
    errors += std::ranges::count(cases, "error", &JunitCase::outcome);
    skipped += std::ranges::count(cases, "skipped", &JunitCase::outcome);
  }
  std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, failures,
                       errors, skipped);
  }
};

std::string junit_suite(const model::Submission& submission, JunitCounts& total) {
  const std::vector<JunitCase> cases = junit_cases(submission);
  JunitCounts counts;
  counts.add(cases);
  total.add(cases);
  const std::string student = xml_text(printable_line(submission.id));
  std::string xml = fmt::format(
      "  <testsuite name=\"{}\" {}>\n"
      "    <properties><property name=\"score\" value=\"{}\"/></properties>\n",
      student, counts.attributes(), describe_score(submission));
  for (const JunitCase& entry : cases) {
    // GitLab keeps one case for each name and class, so the student is the class.
    xml += fmt::format(R"(    <testcase classname="{}" name="{}")", student, xml_text(entry.name));
    xml += entry.outcome.empty()
               ? "/>\n"
               : fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n",
                             entry.outcome, xml_text(printable_line(entry.message)),
                             xml_text(entry.body));
  }
  return xml + "  </testsuite>\n";
}

}  // namespace

std::string junit_xml(const model::Result& result) {
  JunitCounts total;
  std::string suites;
  for (const model::Submission& submission : result.submissions) {
    suites += junit_suite(model::withhold_secrets(submission), total);
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"{}\" {}>\n{}</testsuites>\n",
      xml_text(result.lab), total.attributes(), suites);
}

}  // namespace warpgrade::report
