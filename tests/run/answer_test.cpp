#include "run/answer.h"

#include <gmock/gmock.h>

#include <csignal>

#include "run/picture.h"
#include "run/programs.h"

namespace warpgrade::run {
namespace {

using formats::Array;

class Answer : public ::testing::Test {
 protected:
  void expect(lab::Outlet outlet, const lab::Output& output, const std::string& contents,
              const std::string& bounds = {}) {
    lab.run.outlet = outlet;
    lab.outputs = {output};
    write_file(data.path() / output.file, contents);
    write_file(data.path() / "bounds.raw", bounds);
    test = prepare_case(lab, {},
                        {.expected = {data.path() / output.file},
                         .bounds = {bounds.empty() ? "" : data.path() / "bounds.raw"}});
  }

  std::string verdict() const {
    const auto finding = judge_answers(lab, test, execution, folder.path()).finding;
    return finding ? std::string(name_of(finding->kind)) : "right";
  }
  std::string verdict_on_file(const std::string& contents) const {
    write_file(folder.path() / lab.outputs[0].file, contents);
    return verdict();
  }
  std::string verdict_on(const Array& array) {
    execution.transcript.answer = {{array.type(), true, array.shape()}, std::string(array.bytes())};
    return verdict();
  }

  TempDir data;
  TempDir folder;
  lab::Lab lab;
  PreparedCase test;
  backend::Execution execution;
};

TEST_F(Answer, HandedToWbComparesByValueAndPrintingIsNoAnswer) {
  expect(lab::Outlet::wb_solution, {"out.raw", lab::DataType::uint32}, "2\n1\n127\n");
  execution.outcome.output = "The solution is correct\n";
  EXPECT_EQ(verdict_on_file("2\n1\n127\n"), "no-output");
  EXPECT_EQ(verdict_on(Array::of<uint8_t>({1, 127})), "right");
  EXPECT_EQ(verdict_on(Array::of<uint32_t>({1, 128})), "wrong-answer");
  EXPECT_EQ(verdict_on(Array::of<uint32_t>({1})), "wrong-answer");
}

TEST_F(Answer, MayBeOffByEachCellsOwnBound) {
  expect(lab::Outlet::wb_solution, {"out.raw", lab::DataType::float32, lab::Compare::bounds},
         "2\n1\n1\n", "2\n0.5\n0\n");
  EXPECT_EQ(verdict_on(Array::of<float>({1.25, 1})), "right");
  EXPECT_EQ(verdict_on(Array::of<float>({1, 1.25})), "wrong-answer");
  EXPECT_EQ(verdict_on(Array::of<float>({NAN, 1})), "wrong-answer");
}

TEST_F(Answer, ImagesMayBeOffByALevel) {
  expect(lab::Outlet::wb_solution, {"out.ppm", lab::DataType::image, lab::Compare::image},
         "P5\n1 1\n255\n\x80");
  EXPECT_EQ(verdict_on(Array::of<float>({129 / 255.0F}, {1, 1, 1})), "right");
  EXPECT_EQ(verdict_on(Array::of<float>({131 / 255.0F}, {1, 1, 1})), "wrong-answer");
}

TEST_F(Answer, AMalformedFileIsTheStudentsFault) {
  expect(lab::Outlet::file, {"out.raw", lab::DataType::float32, lab::Compare::tolerance, 1e-6},
         "1\n12345.678\n");
  EXPECT_EQ(verdict(), "no-output");
  EXPECT_EQ(verdict_on_file("1\r\n12345.678 \r\n\r\n"), "right");
  EXPECT_EQ(verdict_on_file("1\n12345.68\n"), "wrong-answer");
  EXPECT_EQ(verdict_on_file("1\nhello\n"), "wrong-answer");
  test.spec.limits.output_bytes = 4;
  EXPECT_EQ(verdict(), "output-limit");
}

TEST_F(Answer, ALinkToTheExpectedFileIsNotFollowed) {
  expect(lab::Outlet::file, {"out.txt", lab::DataType::text}, "42\n");
  fs::create_symlink(data.path() / "out.txt", folder.path() / "out.txt");
  EXPECT_EQ(verdict(), "no-output");
}

TEST_F(Answer, LinesOnStandardOutputMayComeInAnyOrder) {
  expect(lab::Outlet::standard_output, {"out.txt", lab::DataType::text, lab::Compare::lines},
         "a=1\nb=2\n");
  EXPECT_EQ(verdict(), "no-output");
  execution.outcome.output = "b = 2\r\na=1";
  EXPECT_EQ(verdict(), "right");
  execution.outcome.output += "\na=1";
  EXPECT_EQ(verdict(), "wrong-answer");
}

TEST(Ending, AfterARightAnswerAStatusWarnsButASignalIsAnError) {
  backend::Execution execution{.outcome = {.exit_code = 1}};
  EXPECT_EQ(backend::findings_of(execution, true).at(0).severity, Severity::warning);
  EXPECT_EQ(backend::findings_of(execution, false).at(0).severity, Severity::error);
  execution.outcome = {.end = sandbox::End::signalled, .signal = SIGSEGV};
  EXPECT_EQ(backend::findings_of(execution, true).at(0).severity, Severity::error);
  EXPECT_THAT(backend::findings_of({}, true), ::testing::IsEmpty());
}

TEST(Ending, AFloodIsShortened) {
  const std::string output =
      backend::output_of({.outcome = {.output = std::string(100'000, 'x') + "end"}});
  EXPECT_LT(output.size(), 5000);
  EXPECT_THAT(output, ::testing::EndsWith("end"));
}

TEST(AdoptFindings, TheDeviceDecidesTheAnswerAndTheTime) {
  model::CaseEvidence device{.output_right = true};
  adopt_findings(device, {.findings = {{Kind::shared_race, Severity::error, {"a.cu", 3}},
                                       {Kind::timeout, Severity::error, {"a.cu", 4}},
                                       {Kind::crash},
                                       {Kind::wrong_answer}},
                          .profile = Profile{}});
  ASSERT_EQ(device.findings.size(), 1);
  EXPECT_EQ(device.findings[0].kind, Kind::shared_race);
  EXPECT_FALSE(device.profile) << "counters of a run that was cut off";
}

TEST(AdoptFindings, ATwinThatStopsEarlyDoesNotSayThatNoKernelRan) {
  const auto twin_with = [](Finding finding) {
    model::CaseEvidence twin{.findings = {std::move(finding)}, .profile = Profile{}};
    excuse_early_end(twin, {.output_right = true});
    return twin;
  };
  for (const Kind kind : {Kind::crash, Kind::no_output, Kind::wrong_answer}) {
    EXPECT_TRUE(twin_gave_up(twin_with({kind})));
    model::CaseEvidence device{.output_right = true};
    adopt_findings(device, twin_with({kind}));
    EXPECT_FALSE(device.profile);
    EXPECT_TRUE(device.findings.empty());
  }
  const model::CaseEvidence faulty = twin_with({Kind::crash, Severity::error, {"a.cu", 3}});
  EXPECT_FALSE(twin_gave_up(faulty));
  EXPECT_FALSE(faulty.profile);
}

TEST(Picture, AnErrorMapKeepsASingleWrongCell) {
  const Array expected(formats::ElementType::float32, {640, 1280});
  Array got = expected;
  EXPECT_FALSE(draw(lab::Picture::error_map, &expected, got, {}));
  got.values<float>().back() = 1;
  const model::Picture picture = draw(lab::Picture::error_map, &expected, got, {}).value();
  EXPECT_EQ(picture.values.size(), 64 * 64);
  EXPECT_EQ(picture.values.back(), 0.01);
  EXPECT_EQ(std::ranges::count(picture.values, 0.0), 64 * 64 - 1);
}

TEST(Picture, BarsSumTheirBinsAndStayFinite) {
  const Array expected = Array::of(std::vector<float>(512, 1));
  Array got = expected;
  got.values<float>()[0] = NAN;
  const model::Picture picture = draw(lab::Picture::histogram, &expected, got, {}).value();
  EXPECT_EQ(picture.expected, std::vector<double>(256, 2));
  EXPECT_EQ(picture.values[0], 0);
  EXPECT_FALSE(draw(lab::Picture::histogram, &expected, Array::of<float>({1}), {}));
}

}  // namespace
}  // namespace warpgrade::run
