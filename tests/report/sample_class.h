#pragma once

// Results made by hand, for testing reports without running anything.

#include <string>

#include "model/result.h"

namespace warpgrade::test {

/// Markup, a formula, a terminal escape, workflow commands, a NUL and bytes that are not UTF-8.
inline const std::string kHostile =
    std::string("=cmd|' /C x'!A0;@x </script><img src=x onerror=\"document.title='live'\">") +
    "\x1b[31m\n::error::forged\n##[error]forged [a](b) ]]> {{data}} \xff\xfe\xef\xbf\xbf" + '\0';

/// Only a secret test's details hold this.
inline constexpr const char* kSecretValue = "314159";

inline model::Submission student(const std::string& id, double score,
                                 const std::string& number = "") {
  model::Submission submission{.id = id, .name = id, .student_id = number};
  submission.score = score;
  submission.max_score = 100;
  const auto verdict = score == 100 ? model::Verdict::passed : model::Verdict::failed;
  submission.tests = {{{.name = "small", .verdict = verdict, .score = score, .max_score = 100}}};
  submission.sources = {{"lab.cu", "__global__ void k() {\n  a[0] = 1;\n  b = a[1];\n}\n"}};
  if (score == 100) return submission;
  model::Fault race{{.kind = Kind::shared_race,
                     .place = {"lab.cu", 3},
                     .message = "100% a race",
                     .hint = "Add a barrier.",
                     .related = {{{"lab.cu", 2}, "written here"}}}};
  race.tests = {"small"};
  submission.findings = {race};
  return submission;
}

inline model::Submission ungraded_student(const std::string& id, const std::string& number = "") {
  model::Submission submission{.id = id, .name = id, .student_id = number};
  submission.status = model::Status::ungraded;
  submission.reason = "the disk is full";
  submission.max_score = 100;
  return submission;
}

inline model::Submission hostile_student() {
  model::Submission submission = student(kHostile, 10);
  submission.email = submission.sources[0].text = kHostile;
  submission.tests[0].output = submission.tests[0].note = kHostile;
  submission.tests[0].timers = {{"Compute", kHostile, 0.5}};
  submission.findings[0].message = submission.findings[0].related[0].note = kHostile;
  submission.findings[0].place.line = 1;
  submission.notes = {kHostile};
  return submission;
}

inline model::Submission student_with_a_secret_test() {
  model::Submission submission = student("student-01", 40);
  model::Test hidden{{.name = "hidden", .verdict = model::Verdict::failed, .note = kSecretValue}};
  hidden.secret = true;
  hidden.output = kSecretValue;
  submission.tests.push_back(hidden);
  submission.findings.push_back(
      {{.kind = Kind::wrong_answer, .message = kSecretValue}, {"hidden"}, true});
  return submission;
}

inline model::Result class_of(std::vector<model::Submission> submissions) {
  return {.lab = "histogram",
          .title = "Histogram",
          .backend = "cpu",
          .submissions = std::move(submissions)};
}

}  // namespace warpgrade::test
