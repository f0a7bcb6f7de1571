#include "lab/case_data.h"

#include <future>

#include "formats/data_file.h"
#include "lab/checker.h"
#include "lab/scratch_lab.h"

namespace warpgrade::lab {
namespace {

constexpr std::string_view kCountingGenerator = R"(
#include <kit/generator.h>
int main(int argc, char** argv) {
  kit::Generator gen(argc, argv);
  if (FILE* log = std::fopen(gen.text("log", "/dev/null").c_str(), "a")) std::fputs("ran ", log);
  const size_t rows = gen.integer("rows");
  std::vector<float> values(rows * 2);
  for (float& value : values) value = gen.random.fraction();
  gen.input("in.csv", values, {rows, 2});
  if (gen.has("forget")) return 0;
  gen.expected("out.raw", gen.timed([&] { return std::vector<uint64_t>{gen.random.bits()}; }));
})";

class Cases : public ScratchLab {
 protected:
  Cases() { put("labs/demo/generate.cpp", kCountingGenerator); }

  Lab with_case(const std::string& test) const {
    return load(
        "version: 1\ngenerator: generate.cpp\ninputs: [{file: in.csv}]\n"
        "outputs: [{file: out.raw, type: uint64}]\ncases: [" +
        test + "]");
  }
  static CaseData first(const Lab& lab, const std::optional<SecretSeed>& secret = {}) {
    return case_data(lab, lab.cases.at(0), secret);
  }
};

TEST_F(Cases, AreGeneratedOnceHoweverManyAsk) {
  const fs::path log = root() / "log";
  const Lab lab = with_case("{name: a, params: {rows: 3, log: " + log.string() + "}}");
  std::vector<std::future<CaseData>> askers(4);
  for (auto& asker : askers) asker = std::async(std::launch::async, [&] { return first(lab); });
  const CaseData data = first(lab);
  for (auto& asker : askers) EXPECT_EQ(asker.get().inputs, data.inputs);
  EXPECT_EQ(read_file(log), "ran ");
  EXPECT_TRUE(data.reference_seconds.has_value());
  EXPECT_EQ(data_sizes(lab, data).input_bytes, 24U);
  EXPECT_EQ(data_sizes(lab, data).outputs, 1U);
}

TEST_F(Cases, TheRandomSourceIsSplitMix64) {
  const Lab lab = with_case("{name: a, seed: 1234567, params: {rows: 0}}");
  EXPECT_EQ(read_file(first(lab).expected[0]), "1\n6457827717110365317\n");
}

TEST_F(Cases, NpyHoldsTheSameValuesAsText) {
  const Lab lab = with_case(
      "{name: a, params: {rows: 50}}, "
      "{name: b, params: {rows: 50, format: npy}}");
  const CaseData text = generate_case(lab, lab.cases[0], 9, root() / "a/in", root() / "a/out");
  const CaseData npy = generate_case(lab, lab.cases[1], 9, root() / "b/in", root() / "b/out");
  EXPECT_EQ(npy.inputs[0].filename(), "in.npy");
  EXPECT_EQ(formats::read_array(npy.inputs[0]),
            formats::read_array(text.inputs[0], formats::ElementType::float32));
  EXPECT_EQ(data_sizes(lab, npy).inputs, 100U);
  EXPECT_EQ(data_sizes(lab, npy).outputs, 1U);
}

TEST_F(Cases, CommittedFilesComeBeforeTheGenerator) {
  const fs::path input = put("datasets/demo/a/in.csv", "1,2\n");
  const Lab lab = with_case("{name: a}");
  EXPECT_THAT(error_of([&] { first(lab); }), HasSubstr("expected/demo/a/out.raw"));
  put("expected/demo/a/out.raw", "1\n3\n");
  EXPECT_THAT(first(lab).inputs, ElementsAre(input));
}

constexpr std::string_view kPythonGenerator = R"(from kit import Generator
gen = Generator()
rows = gen.integer("rows")
gen.input("in.csv", [gen.random.fraction() for _ in range(rows * 2)], (rows, 2))
gen.expected("out.raw", [gen.random.bits()])
)";

TEST_F(Cases, PythonsKitGivesWhatTheOtherDoesAndJudgesIt) {
  const CaseData compiled = first(with_case("{name: a, params: {rows: 3}}"));
  put("labs/demo/generate.py", kPythonGenerator);
  put("labs/demo/check",
      "#!/usr/bin/env python3\r\nfrom kit import Checker\r\nc = Checker()\r\n"
      "c.wrong(f'{c.input(0).cols} {c.answer().values}')\r\n");
  const Lab lab = load(
      "version: 1\ngenerator: generate.py\ninputs: [{file: in.csv}]\noutputs: [{file: out.raw, "
      "type: "
      "uint64, checker: check}]\ncases: [{name: a, params: {rows: 3}}]");
  const CaseData data = first(lab);
  EXPECT_EQ(read_file(data.expected.at(0)), read_file(compiled.expected.at(0)));
  EXPECT_EQ(run_checker(lab.outputs[0], lab.cases[0], data, put("answer.raw", "2\n5 6")).message,
            "2 [5, 6]");
}

TEST_F(Cases, AStaleOneStopsGradingUnlessItIsByHand) {
  const Lab lab = with_case("{name: a, params: {rows: 1}}");
  generate_case(lab, lab.cases[0], lab.cases[0].seed, lab.datasets / "a", lab.expected / "a");
  EXPECT_EQ(error_of([&] { first(lab); }), "no error");
  put("expected/demo/a/out.raw", "1\n3\n");
  EXPECT_THAT(error_of([&] { first(lab); }), HasSubstr("out.raw is not what the generator gives"));
  put("expected/demo/a/by-hand", "");
  EXPECT_EQ(error_of([&] { first(lab); }), "no error");
}

TEST_F(Cases, AReferenceAnswersCommittedInputsBehindTheDriver) {
  put("labs/demo/supplied/driver.c",
      "#include <stdio.h>\n#define SCALE 1\nint f(int);\n"
      "int main(void) { int n; scanf(\"%d\", &n); printf(\"%d\", f(n) * SCALE); }");
  put("labs/demo/supplied/errors.cu",
      "#include <cuda_runtime.h>\nint failed() { return cudaGetLastError(); }");
  put("labs/demo/cpu.c", "int f(int n) { return n * n; }");
  put("datasets/demo/a/in.txt", "7");
  const Lab lab = load(
      "version: 1\nrun: stdio\nreference: cpu.c\ninputs: [{file: in.txt}]\n"
      "outputs: [{file: out.txt}]\ncases: [{name: a, set: {SCALE: 2}}]");
  EXPECT_EQ(read_file(first(lab).expected.at(0)), "98");
  put("datasets/demo/a/in.txt", "3");
  EXPECT_EQ(read_file(first(lab).expected.at(0)), "18");
}

TEST_F(Cases, SecretOnesFollowTheSecretSeed) {
  const Lab lab = with_case("{name: a, secret: true, params: {rows: 1}}");
  EXPECT_EQ(error_of([&] { first(lab); }), "the case 'a' needs the secret seed");
  const auto answer = [&](std::string_view secret) {
    return read_file(first(lab, SecretSeed::find(put("seed", secret))).expected[0]);
  };
  EXPECT_EQ(answer("spring"), answer("\xef\xbb\xbfspring\r\n"));
  EXPECT_NE(answer("spring"), answer("autumn"));
  const fs::path entry = first(lab, SecretSeed("spring")).input_folder.parent_path();
  EXPECT_EQ(fs::status(entry).permissions(), fs::perms::owner_all);
}

TEST_F(Cases, ASecretOnesSeedIsOnNoCommandLineOfTheKit) {
  put("labs/demo/generate.py",
      "import sys\nfrom kit import Generator\ngen = Generator()\n"
      "gen.input('in.txt', ' '.join(sys.argv))\ngen.expected('out.raw', [gen.random.bits()])\n");
  const CaseData data =
      first(load("version: 1\ngenerator: generate.py\ninputs: [{file: in.txt}]\n"
                 "outputs: [{file: out.raw, type: uint64}]\ncases: [{name: a, secret: true}]"),
            SecretSeed("spring"));
  EXPECT_THAT(read_file(data.inputs[0]), ::testing::Not(HasSubstr(std::to_string(data.seed))));
  const Lab open = with_case("{name: a, params: {rows: 0}}");
  const CaseData same =
      generate_case(open, open.cases[0], data.seed, root() / "in", root() / "out");
  EXPECT_EQ(read_file(data.expected[0]), read_file(same.expected[0]));
}

TEST_F(Cases, NorIsItOnThatOfAGeneratorThatReadsTheEnvironment) {
  put("labs/demo/generate.sh",
      "#!/bin/sh\nprintf %s \"$3\" >\"$1/in.txt\"\n"
      "printf %s \"$WARPGRADE_CASE_SEED\" >\"$2/out.txt\"\n");
  const CaseData data =
      first(load("version: 1\nrun: stdio\ngenerator: generate.sh\ninputs: [{file: in.txt}]\n"
                 "outputs: [{file: out.txt}]\ncases: [{name: a, secret: true}]"),
            SecretSeed("spring"));
  EXPECT_NE(read_file(data.inputs[0]), std::to_string(data.seed));
  EXPECT_EQ(read_file(data.expected[0]), std::to_string(data.seed));
}

TEST_F(Cases, TheSecretSeedComesFromAFileAndIsNeverShown) {
  ::setenv("WARPGRADE_SECRET_SEED", put("seed", "spring").c_str(), 1);
  EXPECT_EQ(SecretSeed::find()->fingerprint(), SecretSeed("spring").fingerprint());
  EXPECT_THAT(error_of([&] { SecretSeed::find(put("blank", "\n")); }), HasSubstr("is empty"));
  ::setenv("WARPGRADE_SECRET_SEED", "spring", 1);
  EXPECT_EQ(error_of([] { SecretSeed::find(); }),
            "cannot read the secret seed from the file that WARPGRADE_SECRET_SEED names");
  ::unsetenv("WARPGRADE_SECRET_SEED");
  EXPECT_FALSE(SecretSeed::find().has_value());
}

TEST_F(Cases, AFaultyGeneratorIsTheLabsFault) {
  const auto error = [&](const std::string& test) {
    return error_of([&] { first(with_case(test)); });
  };
  EXPECT_THAT(error("{name: a}"), HasSubstr("the case has no parameter 'rows'"));
  EXPECT_THAT(error("{name: a, params: {rows: few}}"), HasSubstr("must be a whole number"));
  EXPECT_THAT(error("{name: a, params: {rows: 1, forget: 1}}"), HasSubstr("did not write out.raw"));
  put("labs/demo/generate.cpp", "int main() { return undeclared; }");
  EXPECT_THAT(error("{name: a}"), HasSubstr("generate.cpp does not compile"));
}

TEST_F(Cases, ACheckerSeesTidyFilesAndOnlyItsWordPasses) {
  put("labs/demo/check.cpp", R"(
    #include <kit/checker.h>
    int main(int argc, char** argv) {
      const kit::Checker check(argc, argv);
      const auto answer = check.answer();
      if (answer.values.at(0) == 13) std::abort();
      if (answer.values.at(0) == 14) return 0;
      const double wanted = check.input(0).values.at(3) * check.number("factor");
      if (answer.values[0] == wanted) return check.right();
      return check.wrong("not a multiple of " + check.input_text(1));
    })");
  put("datasets/demo/a/in.csv", "x;y\r\n1;2\r\n3;4,5\r\n");
  put("datasets/demo/a/name.txt", "\xef\xbb\xbfthe last\r\n");
  const Lab lab = load(
      "version: 1\ninputs: [{file: in.csv}, {file: name.txt}]\n"
      "outputs: [{file: out.raw, checker: check.cpp}]\ncases: [{name: a, params: {factor: 2}}]");
  const auto judge = [&](std::string_view answer) {
    return run_checker(lab.outputs[0], lab.cases[0], first(lab), put("answer", answer));
  };
  EXPECT_TRUE(judge("1\r\n9.\r\n").right);
  EXPECT_FALSE(judge("1\n8\n").right);
  EXPECT_EQ(judge("1\n8\n").message, "not a multiple of the last");
  EXPECT_THAT(judge("1\nnine\n").message, HasSubstr("out.raw:2:1"));
  EXPECT_THROW(judge("1\n13\n"), GraderFailure);
  EXPECT_THROW(judge("1\n14\n"), GraderFailure);
}

}  // namespace
}  // namespace warpgrade::lab
