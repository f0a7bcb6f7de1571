#include "model/evidence.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "model/json.h"

namespace warpgrade::model {
namespace {

using Json = nlohmann::ordered_json;

template <class Piece>
Json encode_pieces(const std::vector<Piece>& pieces) {
  Json list = Json::array();
  for (const Piece& piece : pieces) list.push_back(encode(piece));
  return list;
}

template <class Piece>
void decode_pieces(const Json& list, std::vector<Piece>& pieces) {
  for (const Json& piece : list) pieces.push_back(decode<Piece>(piece));
}

/// A result shows no single launches, but rules are judged on them.
Json encode_with_launches(const Profile& profile) {
  Json json = encode(profile);
  Json& launches = json["launches"] = Json::array();
  for (const LaunchProfile& launch : profile.launches) {
    launches.push_back({{"figures", encode(Profile{{launch.figures}}).at("kernels")},
                        {"times", launch.times},
                        {"feeds_answer", launch.feeds_answer}});
  }
  return json;
}

Profile decode_with_launches(const Json& json) {
  auto profile = decode<Profile>(json);
  for (const Json& launch : json.at("launches")) {
    profile.launches.push_back(
        {.figures = decode<Profile>(Json{{"kernels", launch.at("figures")}}).kernels.at(0),
         .times = launch.at("times"),
         .feeds_answer = launch.at("feeds_answer")});
  }
  return profile;
}

Json encode_case(const CaseEvidence& test) {
  const DataSizes& sizes = test.sizes;
  Json json{{"name", test.name},
            {"output_right", test.output_right},
            {"findings", encode_pieces(test.findings)},
            {"output", test.output},
            {"timers", encode_pieces(test.timers)},
            {"sizes", {sizes.inputs, sizes.input_bytes, sizes.outputs, sizes.output_bytes}},
            {"host_work", test.host_work},
            {"input", test.input}};
  if (test.profile) json["profile"] = encode_with_launches(*test.profile);
  if (test.picture) json["picture"] = encode(*test.picture);
  return json;
}

CaseEvidence decode_case(const Json& json) {
  const Json& sizes = json.at("sizes");
  CaseEvidence test{.name = json.at("name"),
                    .output_right = json.at("output_right"),
                    .output = json.at("output"),
                    .sizes = {sizes.at(0), sizes.at(1), sizes.at(2), sizes.at(3)},
                    .host_work = json.at("host_work"),
                    .input = json.at("input")};
  decode_pieces(json.at("findings"), test.findings);
  decode_pieces(json.at("timers"), test.timers);
  if (json.contains("profile")) test.profile = decode_with_launches(json["profile"]);
  if (json.contains("picture")) test.picture = decode<Picture>(json["picture"]);
  return test;
}

}  // namespace

bool is_worth_storing(const Evidence& evidence) {
  const auto flagged = [](const Speed& speed) { return !speed.flag.empty(); };
  return evidence.failure.empty() && std::ranges::none_of(evidence.speed, flagged);
}

std::string to_json(const Evidence& evidence) {
  Json cases = Json::array();
  for (const CaseEvidence& test : evidence.cases) cases.push_back(encode_case(test));
  const Json json{{"sources", encode_pieces(evidence.sources)},
                  {"sandbox", evidence.sandbox},
                  {"findings_from", evidence.findings_from},
                  {"notes", evidence.notes},
                  {"built", evidence.built},
                  {"build_findings", encode_pieces(evidence.build_findings)},
                  {"cases", std::move(cases)},
                  {"speed", encode_pieces(evidence.speed)},
                  {"failure", evidence.failure}};
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Evidence> parse_evidence(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    Evidence evidence{.sandbox = json.at("sandbox"),
                      .findings_from = json.at("findings_from"),
                      .notes = json.at("notes"),
                      .built = json.at("built"),
                      .failure = json.at("failure")};
    decode_pieces(json.at("sources"), evidence.sources);
    decode_pieces(json.at("build_findings"), evidence.build_findings);
    for (const Json& test : json.at("cases")) evidence.cases.push_back(decode_case(test));
    decode_pieces(json.at("speed"), evidence.speed);
    return evidence;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

}  // namespace warpgrade::model
