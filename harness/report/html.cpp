// So that a large class opens quickly, the overview has one small record for each student, and each
// student's details and each distinct picture lie in a block of their own that is parsed only when
// shown.

#include "report/html.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "base/hash.h"
#include "base/text.h"
#include "model/json.h"
#include "report/format.h"
#include "report/page_template.h"
#include "report/wording.h"

namespace warpgrade::report {
namespace {

using PageJson = nlohmann::ordered_json;

constexpr size_t kMostSourceBytes = 200'000;
constexpr size_t kMostPicturesEach = 4;

PageJson nonzero_counters(const Counters& counters) {
  PageJson json = PageJson::object();
  for (const auto& field : kCounterFields) {
    if (counters.*field.member != 0) json[std::string(field.name)] = counters.*field.member;
  }
  return json;
}

/// Failed tests first, and then the largest answers.
std::vector<size_t> tests_worth_a_picture(const std::vector<model::Test>& tests) {
  std::vector<size_t> chosen;
  for (size_t i = 0; i < tests.size(); ++i) {
    if (tests[i].picture) chosen.push_back(i);
  }
  std::ranges::stable_sort(chosen, std::greater(), [&](size_t i) {
    return std::pair(!tests[i].output_right, tests[i].picture->values.size());
  });
  const auto wrong =
      std::ranges::count_if(chosen, [&](size_t i) { return !tests[i].output_right; });
  if (!chosen.empty()) chosen.resize(std::clamp<size_t>(wrong, 1, kMostPicturesEach));
  return chosen;
}

PageJson overview_record(const model::Submission& submission) {
  PageJson record;
  record["id"] = submission.id;
  record["email"] = submission.email;
  record["status"] = model::name_of(submission.status);
  record["reason"] = submission.reason;
  record["score"] = submission.score;
  record["max_score"] = submission.max_score;
  record["no_source"] = model::has_no_source(submission);
  record["labels"] = decision_labels(submission);
  record["documents"] = submission.hand_in ? submission.hand_in->documents.size() : 0;
  record["tests"] = record["rules"] = record["errors"] = record["speed"] = PageJson::array();
  for (const model::Test& test : submission.tests) {
    record["tests"].push_back(
        PageJson::array({test.name, model::name_of(test.verdict), test.score, test.max_score}));
  }
  for (const model::Rule& rule : submission.rules) {
    record["rules"].push_back(PageJson::array({rule.name, model::name_of(rule.verdict)}));
  }
  for (const model::Fault& fault : submission.findings) {
    if (fault.severity == Severity::error)
      record["errors"].push_back(warpgrade::name_of(fault.kind));
  }
  for (const model::Speed& speed : submission.speed)
    record["speed"].push_back(model::encode(speed));
  return record;
}

class PageData {
 public:
  PageData(const model::Result& result, bool for_instructor) {
    PageJson overview;
    overview["lab"] = result.lab;
    overview["title"] = result.title;
    overview["backend"] = result.backend;
    overview["device"] = result.device;
    overview["grader"] = result.grader;
    overview["unmeasured"] = describe_unmeasured(result);
    if (result.shard)
      overview["shard"] = fmt::format("{}/{}", result.shard->index, result.shard->count);
    if (for_instructor) {
      overview["has_deadline"] = result.deadline.has_value();
      overview["zone"] = result.deadline ? result.deadline->zone : "";
      overview["adjustments"] = model::encode(result.adjustments);
      overview["moves"] = model::encode(result.moves);
      std::vector<model::SimilarPair> pairs = result.similar;
      std::erase_if(pairs, [](const model::SimilarPair& pair) { return pair.in_first.empty(); });
      overview["similar"] = model::encode(pairs);
    }
    overview["students"] = PageJson::array();
    for (const model::Submission& submission : result.submissions) {
      const std::string block =
          data_block(fmt::format("student-{}", overview["students"].size()), details(submission));
      blocks_ += block;
      overview["students"].push_back(overview_record(submission));
    }
    blocks_ += data_block("overview", std::move(overview));
  }

  const std::string& blocks() const { return blocks_; }

 private:
  PageJson details(model::Submission submission) {
    std::map<size_t, size_t> pictures;
    for (const size_t test : tests_worth_a_picture(submission.tests)) {
      pictures[test] = add_picture(*submission.tests[test].picture);
    }
    for (model::Test& test : submission.tests) {
      test.picture.reset();
      test.profile.reset();
      if (test.verdict == model::Verdict::passed) test.output.clear();
    }
    for (model::Source& source : submission.sources) {
      if (source.text.size() > kMostSourceBytes) {
        source.text = source.text.substr(0, kMostSourceBytes) + "\n(the rest is in results.json)";
      }
      source.text = fmt::format("{}", fmt::join(split_lines(source.text), "\n"));
    }
    PageJson json = model::encode(submission);
    json["decisions"] = describe_decisions(submission);
    for (const auto& [test, picture] : pictures) json["tests"][test]["picture"] = picture;
    for (size_t k = 0; submission.profile && k < submission.profile->kernels.size(); ++k) {
      const std::vector<LineCounters>& lines = submission.profile->kernels[k].lines;
      for (size_t i = 0; i < lines.size(); ++i) {
        json["profile"]["kernels"][k]["lines"][i]["counters"] = nonzero_counters(lines[i].counters);
      }
    }
    return json;
  }

  /// Students with the same answer share one picture.
  size_t add_picture(model::Picture picture) {
    for (std::vector<double>* values : {&picture.values, &picture.expected}) {
      for (double& value : *values) {
        if (value != std::floor(value))
          value = std::strtod(fmt::format("{:.4g}", value).c_str(), nullptr);
      }
    }
    const PageJson json = model::encode(picture);
    const auto [entry, added] =
        pictures_.emplace(Hasher().add(json.dump()).hex(), pictures_.size());
    if (added) blocks_ += data_block(fmt::format("picture-{}", entry->second), json);
    return entry->second;
  }

  std::string blocks_;
  std::map<std::string, size_t> pictures_;
};

const Registration html_registration({.file = "index.html", .of_result = html_report});

}  // namespace

std::string html_report(const model::Result& result) {
  return fill_page(
      PageData(result, true).blocks(),
      {"dom.js", "class_charts.js", "class_table.js", "speed.js", "class_view.js", "pictures.js",
       "accesses.js", "source.js", "student_view.js", "marking.js", "similarity.js", "main.js"});
}

std::string student_page(const model::Result& result, const model::Submission& submission) {
  model::Result own{.lab = result.lab,
                    .title = result.title,
                    .backend = result.backend,
                    .device = result.device,
                    .grader = result.grader,
                    .submissions = {model::withhold_secrets(submission)}};
  own.submissions.front().hand_in.reset();
  return fill_page(PageData(own, false).blocks(),
                   {"dom.js", "speed.js", "pictures.js", "accesses.js", "source.js",
                    "student_view.js", "feedback.js"});
}

}  // namespace warpgrade::report
