#include <random>

#include "lab/scratch_lab.h"

namespace warpgrade::lab {
namespace {

TEST_F(ScratchLab, ReadsManualItemsAndADeadline) {
  const Lab lab = load_lab(kVersionOne / "../course");
  EXPECT_THAT(lab.manual, ElementsAre(model::ManualItem{"report", "The written report", 20}));
  EXPECT_EQ(lab.deadline,
            (model::Deadline{"2026-07-01 23:59 +02:00", "Europe/Berlin", 7200, 0.1, 0.5}));
  for (const auto& [deadline, cause] : std::map<std::string, std::string>{
           {"{due: 2026-03-01, zone: CST}", "5: 'CST' is no time zone"},
           {"{due: 1/2/2026, zone: UTC}", "5: '1/2/2026' may have its day or its month first"},
           {"{due: 2026-03-01, zone: UTC, grace: 15}", "5: 'grace' needs a unit"}}) {
    EXPECT_THAT(refusal(kSmallSpec + "deadline: " + deadline), ::testing::StartsWith(cause));
  }
}

TEST_F(ScratchLab, RefusesACountOfDevicesThatCannotBe) {
  for (const char* count : {"0", "9"}) {
    EXPECT_THAT(refusal(kSmallSpec + "devices: " + count),
                ::testing::StartsWith("5: 'devices' must be from 1 to 8"));
  }
}

TEST(VersionOneSpec, SaysHowToRun) {
  const Lab lab = load_lab(kVersionOne);
  EXPECT_EQ(lab.name, "version-1");
  EXPECT_EQ(lab.title, "Everything at once");
  EXPECT_THAT(lab.aliases, ElementsAre("lab1", "first"));
  EXPECT_EQ(lab.run.name, "function");
  EXPECT_THAT(lab.assignment.functions, ElementsAre("solve"));
  EXPECT_THAT(lab.assignment.hand_in, ElementsAre("solve.cu"));
  EXPECT_EQ(lab.assignment.supplied.at(0).name, "driver.c");
  ASSERT_EQ(lab.inputs.size(), 2U);
  EXPECT_EQ(lab.inputs[0].type, DataType::int32);
  EXPECT_EQ(lab.inputs[1].type, DataType::text);

  std::vector<std::string_view> comparisons(lab.outputs.size());
  std::ranges::transform(lab.outputs, comparisons.begin(),
                         [](const Output& output) { return name_of(output.compare); });
  ASSERT_THAT(comparisons,
              ElementsAre("exact", "tolerance", "bounds", "image", "lines", "checker"));
  EXPECT_EQ(lab.outputs[1].absolute, 1e-6);
  EXPECT_EQ(lab.outputs[1].relative, 0.001);
  EXPECT_EQ(lab.outputs[2].bounds, "slack.npy");
  EXPECT_EQ(lab.outputs[2].picture, Picture::error_map);
  EXPECT_EQ(lab.outputs[3].levels, 2);
  EXPECT_EQ(lab.outputs[5].checker, lab.folder / "program.cpp");
}

TEST(VersionOneSpec, CasesBuildOnTheLabsParamsAndLimits) {
  const Lab lab = load_lab(kVersionOne);
  const Case& plain = lab.case_named("plain");
  EXPECT_EQ(plain.points, 1);
  EXPECT_EQ(plain.seed, 0xfd4d194e1652b207U);
  EXPECT_EQ(plain.limits.seconds, 0.5);

  const Case& tuned = lab.case_named("tuned");
  EXPECT_EQ(tuned.hint, "Mind the edges.");
  EXPECT_EQ(tuned.points, 2.5);
  EXPECT_EQ(tuned.params.at("n"), "9223372036854775807");
  EXPECT_EQ(tuned.params.at("pattern"), "plain");
  EXPECT_EQ(tuned.seed, 7U);
  EXPECT_TRUE(tuned.secret);
  EXPECT_EQ(tuned.backend, Backend::cpu);
  EXPECT_THAT(tuned.args, ElementsAre("--fast", "3"));
  EXPECT_EQ(tuned.limits.seconds, 120);
  EXPECT_EQ(tuned.limits.instructions, 20'000'000U);
  EXPECT_EQ(tuned.limits.memory_bytes, 1U << 30);
  EXPECT_EQ(tuned.limits.output_bytes, 65536U);
  EXPECT_EQ(error_of([&] { lab.case_named("tunde"); }),
            "unknown case 'tunde'; did you mean 'tuned'?");
}

TEST(VersionOneSpec, SaysHowToScore) {
  const Lab lab = load_lab(kVersionOne);
  EXPECT_EQ(lab.findings.at(Kind::leak).severity, Severity::error);
  EXPECT_EQ(lab.findings.at(Kind::leak).cost, 0.1);
  EXPECT_EQ(lab.findings.at(Kind::shared_race).severity, std::nullopt);
  EXPECT_EQ(lab.kernel_work.text(), "launches >= 2");
  EXPECT_EQ(lab.rules.at(0).points, 5);
  EXPECT_THAT(lab.rules.at(0).cases, ElementsAre("plain", "tuned"));

  const SpeedTest& speed = lab.speed.at(0);
  EXPECT_EQ(speed.points, 20);
  EXPECT_EQ(speed.zero_at, 0.1);
  EXPECT_EQ(speed.full_at, 0.8);
  EXPECT_EQ(speed.bytes, 4000);
  EXPECT_EQ(speed.flops, 2e6);
  EXPECT_EQ(speed.flips, 1000);
  EXPECT_EQ(lab_for(lab, speed).outputs.size(), 1U);

  ASSERT_EQ(lab.solutions.size(), 3U);
  EXPECT_EQ(lab.solutions[0].finding, Kind::shared_race);
  EXPECT_THAT(lab.solutions[1].misses, ElementsAre("tiling"));
  EXPECT_EQ(lab.solutions[2].name, "unlisted.cu");
  EXPECT_EQ(lab.solutions[2].finding, std::nullopt);
}

using Spec = ScratchLab;

TEST_F(Spec, NamesTheLineAndCauseOfEachMistake) {
  const std::vector<std::pair<std::string, std::string>> additions = {
      {"titel: x", "5: unknown key 'titel'; did you mean 'title'?"},
      {"run: stdoi", "5: unknown run 'stdoi'; did you mean 'stdio'?"},
      {"language: fortran", "5: unknown language 'fortran'; choose from cuda, opencl"},
      {"version: 1", "5: 'version' is given twice, first on line 1"},
      {"aliases: [a, a]", "5: 'a' is used twice"},
      {"limits:\n  time: 1s\n  memory: 512", "7: 'memory' needs a size with its unit"},
      {"limits: {time: 0}", "5: 'time' must be above zero"},
      {"limits: {time: -1}", "5: 'time' needs a time"},
      {"limits: {time: 1,5}", "5: '5' has no value; inside braces"},
      {"limits: {instructions: 1e30}", "5: 'instructions' needs a count"},
      {"limits: 5", "5: 'limits' needs keys with values, not '5'"},
      {"inputs:\n  - file: ../answer.raw", "6: 'file' needs a plain name"},
      {"inputs:\n  - type: int32", "6: 'file' is missing"},
      {"params: {threads: 4}", "5: 'threads' is a counter's name"},
      {"run: function\nfunction: f", "5: 'run: function' needs a driver in supplied/"},
      {"findings: {shared_race: {cost: 1}}", "5: unknown key 'shared_race'; did you mean 'shared-"},
      {"findings: {leak: {cost: 50}}", "5: 'cost' is a share of a test's points"},
      {"findings: {unsupported: {cost: 1}}", "5: 'unsupported' is no student's fault"},
      {"kernel_work: lanches > 0", "5: for the case 'only', unknown counter or numeric parameter"},
      {"kernel_work: launches >", "5: expected a number, a name or '(' at the end"},
      {"rules: [{name: r, points: 1, cases: onyl, require: n > 1}]", "5: unknown case 'onyl'"},
      {"speed: [{name: s, points: 1}]", "5: 'baseline' is missing"},
      {"speed: [{name: s, zero_at: 2}]", "5: 'zero_at' must be below 'full_at'"},
      {"solutions: [{file: a.cu}]", "5: unknown entry of solutions/ 'a.cu'"},
      {"title: a: b", "5: this is not valid YAML"},
      {"---\ntitle: b", "6: a second document starts here"},
  };
  for (const auto& [addition, message] : additions) {
    EXPECT_THAT(refusal(kSmallSpec + addition), ::testing::StartsWith(message));
  }
}

TEST_F(Spec, RefusesComparisonsThatWouldMisjudge) {
  const auto refusal_of_output = [&](const std::string& output) {
    return refusal("version: 1\ngenerator: generate.cpp\ncases: [{name: a}]\noutputs: " + output);
  };
  EXPECT_THAT(refusal_of_output("{file: a.raw}"), HasSubstr("say how these floats compare"));
  EXPECT_THAT(refusal_of_output("{file: a.raw, compare: exact, relative: 0.1}"),
              HasSubstr("'relative' goes with 'compare: tolerance', not 'exact'"));
  EXPECT_THAT(refusal_of_output("{file: a.raw, compare: tolerance}"),
              HasSubstr("needs 'absolute'"));
  EXPECT_THAT(refusal_of_output("{file: a.raw, compare: lines}"), HasSubstr("does not apply"));
  EXPECT_THAT(refusal_of_output("{file: a.txt, type: int32}"), HasSubstr("needs a .raw"));
  EXPECT_THAT(refusal_of_output("{file: a.txt, checker: generat.cpp}"),
              HasSubstr("did you mean 'generate.cpp'?"));
  EXPECT_THAT(refusal_of_output("[{file: a.txt}, {file: b.txt}]"), HasSubstr("use 'run: files'"));
  EXPECT_THAT(refusal_of_output("[]"), HasSubstr("at least one output"));
}

TEST_F(Spec, ChecksTheVersionBeforeAnythingElse) {
  EXPECT_EQ(refusal("novelty: 1\nversion: 2"),
            "2: this Warpgrade reads version 1 of lab.yaml, not version 2");
  EXPECT_EQ(refusal("title: x"), "1: 'version: 1' is missing");
  EXPECT_EQ(refusal("# nothing\n"), "1: the file is empty");
}

TEST_F(Spec, EveryCaseNeedsDataAndNoSecretOneIsCommitted) {
  const std::string start = "version: 1\noutputs: [{file: out.txt}]\ncases:\n";
  EXPECT_THAT(refusal(start + "- name: 0"), HasSubstr("4: the case '0' has no data"));
  put("expected/demo/0/out.txt", "1");
  EXPECT_EQ(load(start + "- name: 0").cases.size(), 1U);
  EXPECT_EQ(refusal(start + "- name: 0\n- name: 0"), "5: '0' is used twice");
  EXPECT_THAT(refusal(start + "- {name: 0, secret: yes}"), HasSubstr("4: a secret case is"));
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST_F(Spec, UntidyFilesMeanTheSame) {
  fs::copy(kVersionOne, root() / "labs/demo", fs::copy_options::recursive);
  const std::string clean = read_file(kVersionOne / "lab.yaml");
  const std::string wanted = fingerprint(load(clean));
  std::string utf16 = "\xff\xfe";
  for (const char c : replaced(clean, "\n", "\r\n")) utf16 += {c, '\0'};
  for (const std::string& untidy : {"\xef\xbb\xbf" + clean, utf16, replaced(clean, "\n", "\r"),
                                    replaced(clean, "\n", " \t\n\n"), replaced(clean, ": ", ":\t"),
                                    "# \xeb\xe0\xe1\xe0\n" + clean, "---\n" + clean + "...\n"}) {
    EXPECT_EQ(fingerprint(load(untidy)), wanted) << untidy;
  }
  const std::vector<std::pair<std::string, std::string>> unreadable{
      {replaced(clean, "  ", "\t"), "is indented with a tab"},
      {replaced(clean, "\n    ", "\n\t"), "is indented with a tab"},
      {replaced(clean, " ", "\u00A0"), "holds a no-break space"},
      {replaced(clean, "title: ", "title: \xeb\xe0\xe1\xe0"), "save the file as UTF-8"}};
  for (const auto& fault : unreadable) {
    EXPECT_THAT([&] { load(fault.first); },
                testing::ThrowsMessage<UsageError>(testing::HasSubstr(fault.second)));
  }
}

TEST_F(Spec, ADamagedSpecLoadsOrIsRefusedWithItsPlace) {
  fs::copy(kVersionOne, root() / "labs/demo", fs::copy_options::recursive);
  const std::string clean = read_file(kVersionOne / "lab.yaml");
  const std::string marks = "{}[]:,-&*!|>#%\"'\n\t ~0\xff";
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string damaged = clean;
    const size_t place = random() % clean.size();
    const size_t length = random() % 12;
    damaged.replace(place, length, 1, marks[random() % marks.size()]);
    EXPECT_THAT(refusal(damaged), ::testing::ContainsRegex("^[0-9]+: |: no error$")) << damaged;
  }
}

using Fingerprint = ScratchLab;

TEST_F(Fingerprint, FollowsWhatAffectsRunningAndNotPoints) {
  fs::copy(kVersionOne, root() / "labs/demo", fs::copy_options::recursive);
  const std::string spec = read_file(kVersionOne / "lab.yaml");
  const std::string original = fingerprint(load(spec));
  const auto after = [&](std::string_view from, std::string_view to) {
    EXPECT_THAT(spec, HasSubstr(from));
    return fingerprint(load(replaced(spec, from, to)));
  };
  EXPECT_EQ(after("points: ", "points: 1"), original);
  EXPECT_EQ(after("cost: 10%", "cost: 20%"), original);
  EXPECT_EQ(after("n / 4", "n / 8"), original);
  EXPECT_EQ(after("launches >= 2", "none"), original);
  EXPECT_EQ(after("full_at: 0.8", "full_at: 0.9"), original);
  EXPECT_NE(after("20M", "21M"), original);
  EXPECT_NE(after("1e-6", "1e-7"), original);
  EXPECT_NE(after("seed: 7", "seed: 8"), original);
  EXPECT_NE(after("pattern: plain", "pattern: fancy"), original);
  EXPECT_NE(after("--fast", "--slow"), original);

  std::string previous = original;
  for (const char* file : {"labs/demo/program.cpp", "labs/demo/helper.h", "expected/demo/plain/x",
                           "labs/demo/supplied/driver.c"}) {
    put(file, "#include <helper.h>\n");
    const std::string now = fingerprint(load(spec));
    EXPECT_NE(now, previous) << file;
    previous = now;
  }
}

}  // namespace
}  // namespace warpgrade::lab
