// A suite for each student, and a case for each scored item. Secrets are withheld.

#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "base/text.h"
#include "report/format.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

/// U+FFFE and U+FFFF are valid UTF-8, but not allowed in XML.
std::string xml_text(std::string_view raw) {
  std::string text = printable(raw);
  for (const char* barred : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
    for (size_t at = 0; (at = text.find(barred, at)) != std::string::npos;)
      text.replace(at, 3, "\uFFFD");
  }
  return text;
}

void set_attribute(pugi::xml_node node, const char* name, std::string_view value) {
  node.append_attribute(name) = xml_text(printable_line(value, 2000)).c_str();
}

pugi::xml_node add_suite(pugi::xml_node parent, const char* element, std::string_view name) {
  pugi::xml_node suite = parent.append_child(element);
  set_attribute(suite, "name", printable_line(name));
  for (const char* count : {"tests", "failures", "errors", "skipped"})
    suite.append_attribute(count) = 0;
  return suite;
}

/// `outcome` is the child element: "failure", "error", "skipped" or none.
void add_case(pugi::xml_node suite, const std::string& name, const std::string& outcome,
              const std::string& message, const std::string& body) {
  pugi::xml_node entry = suite.append_child("testcase");
  // GitLab keeps one case for each name and class, so the student is the class.
  entry.append_attribute("classname") = suite.attribute("name").value();
  set_attribute(entry, "name", name);
  for (const std::string& count :
       {std::string("tests"), outcome == "skipped" ? outcome : outcome + 's'}) {
    for (const pugi::xml_node node : {suite, suite.parent()}) {
      node.attribute(count.c_str()) = node.attribute(count.c_str()).as_int() + 1;
    }
  }
  if (outcome.empty()) return;
  pugi::xml_node detail = entry.append_child(outcome.c_str());
  set_attribute(detail, "message", message);
  detail.text() = xml_text(body).c_str();
}

void add_student(pugi::xml_node suites, const model::Submission& submission) {
  using model::Verdict;
  pugi::xml_node suite = add_suite(suites, "testsuite", submission.id);
  pugi::xml_node properties = suite.append_child("properties");
  const auto add_property = [&](const char* name, const std::string& value) {
    const pugi::xml_node property = properties.append_child("property");
    set_attribute(property, "name", name);
    set_attribute(property, "value", value);
  };
  add_property("score", describe_score(submission));
  for (const std::string& line : describe_decisions(submission)) add_property("decision", line);
  if (submission.status == model::Status::ungraded) {
    add_case(suite, "grading", "error", submission.reason, submission.reason);
  }
  for (const auto& [name, item, explanation] : scored_items(submission)) {
    const bool skipped = item->verdict == Verdict::skipped || item->verdict == Verdict::ungraded;
    const bool failed = item->verdict == Verdict::failed;
    const std::string points = fmt::format("{} of {} points", model::format_points(item->score),
                                           model::format_points(item->max_score));
    add_case(suite, name, skipped ? "skipped" : (failed ? "failure" : ""),
             skipped ? item->note : points, explanation);
  }
}

std::string junit_xml(const model::Result& result) {
  pugi::xml_document document;
  const pugi::xml_node suites = add_suite(document, "testsuites", result.lab);
  for (const model::Submission& submission : result.submissions) {
    add_student(suites, model::withhold_secrets(submission));
  }
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

const Registration junit_registration({
    .file = "junit.xml",
    .option = "--junit",
    .help = "Write the result as JUnit XML",
    .of_result = junit_xml,
    .mark = "?>\n<testsuites name=",
});

}  // namespace
}  // namespace warpgrade::report
