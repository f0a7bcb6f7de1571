// Findings as SARIF 2.1.0, for editors and code scanning. Paths are relative to the submission.

#include <fmt/core.h>

#include <cctype>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/format.h"

namespace warpgrade::report {
namespace {

using SarifJson = nlohmann::ordered_json;

SarifJson sarif_text(std::string_view text) { return {{"text", printable(text)}}; }

std::string uri_of(std::string_view path) {
  std::string uri;
  for (const unsigned char c : path) {
    const bool plain = std::isalnum(c) != 0 || std::string_view("/-._~").find(c) != path.npos;
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return uri;
}

/// Code scanning drops a result with no place, so such a finding stands at the top of a source.
SarifJson sarif_location(const Place& place, const model::Submission& submission) {
  const bool has_file = !place.file.empty() || submission.sources.empty();
  SarifJson region{{"startLine", std::max(place.line, 1)}};
  if (place.column > 0) region["startColumn"] = place.column;
  SarifJson location;
  location["physicalLocation"]["artifactLocation"]["uri"] =
      uri_of(has_file ? place.file : submission.sources.front().path);
  location["physicalLocation"]["region"] = region;
  return location;
}

SarifJson sarif_result(const model::Fault& fault, const model::Submission& submission) {
  SarifJson result{{"ruleId", warpgrade::name_of(fault.kind)},
                   {"ruleIndex", static_cast<int>(fault.kind)},
                   {"level", fault.severity == Severity::error ? "error" : "warning"},
                   {"message", sarif_text(trim(fault.message + '\n' + fault.hint))},
                   {"occurrenceCount", std::max<uint64_t>(fault.count, 1)}};
  result["locations"].push_back(sarif_location(fault.place, submission));
  for (const Related& related : fault.related) {
    SarifJson location = sarif_location(related.place, submission);
    location["id"] = result["relatedLocations"].size();
    location["message"] = sarif_text(related.note);
    result["relatedLocations"].push_back(std::move(location));
  }
  return result;
}

std::string sarif_log(const model::Result& result, const model::Submission& submission) {
  SarifJson driver{{"name", "Warpgrade"}, {"version", result.grader}};
  for (const KindRow& kind : kKinds) {
    driver["rules"].push_back(
        {{"id", kind.name},
         {"shortDescription", sarif_text(kind.help)},
         {"help", sarif_text(fmt::format("Run: grade explain {}", kind.name))}});
  }
  SarifJson run;
  run["tool"]["driver"] = std::move(driver);
  run["invocations"].push_back(
      {{"executionSuccessful", submission.status != model::Status::ungraded}});
  run["results"] = SarifJson::array();
  for (const model::Fault& fault : model::withhold_secrets(submission).findings) {
    run["results"].push_back(sarif_result(fault, submission));
  }
  return SarifJson{{"version", "2.1.0"}, {"runs", SarifJson::array({std::move(run)})}}.dump(2) +
         '\n';
}

const Registration sarif_registration({
    .option = "--sarif",
    .help = "Write one submission's findings as SARIF, for an editor or code scanning",
    .of_student = sarif_log,
    .mark = "\"name\": \"Warpgrade\"",
});

}  // namespace
}  // namespace warpgrade::report
