// The libraries' programs also hold mistakes. Each must be reported at the program's own line,
// which has the mistake's name in its comment. The programs are built once, for the comparison too.

#include <gmock/gmock.h>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

struct Mistake {
  std::string program;
  std::string name;
  std::string kind;
  std::string words;
};

std::string line_named(const fs::path& folder, const Json& finding) {
  std::istringstream source(read_file(folder / finding.at("file").get<std::string>()));
  std::string line;
  for (int number = 0; number < finding.at("line"); ++number) std::getline(source, line);
  return line;
}

void expect_finding(const Mistake& mistake) {
  const fs::path folder = source_dir() / "tests/differential/programs";
  const Json findings = Workspace()
                            .grade({"run", folder / (mistake.program + ".cu"), "--backend", "cpu",
                                    "--json", "-", "--", mistake.name})
                            .submission()
                            .at("findings");
  SCOPED_TRACE(mistake.name + ": " + findings.dump(1));
  ASSERT_FALSE(findings.empty());
  EXPECT_EQ(findings[0]["kind"], mistake.kind);
  EXPECT_EQ(findings[0]["severity"], "error");
  EXPECT_THAT(findings[0]["message"].get<std::string>(), testing::HasSubstr(mistake.words));
  EXPECT_THAT(line_named(folder, findings[0]), testing::ContainsRegex("// .*" + mistake.name));
}

TEST(Mistakes, WithTheToolkitAreFoundAtTheirLines) {
  for (const Mistake& mistake : std::vector<Mistake>{
           {"toolkit", "ld", "out-of-bounds", "cublasSgemm reads 8 by 8 elements of A"},
           {"toolkit", "beta", "uninitialized-read", "cublasSgemv reads y"},
           {"toolkit", "host", "host-pointer-on-device", "cublasSaxpy reads x"},
           {"toolkit", "alpha", "device-pointer-on-host", "alpha"},
           {"toolkit", "spectrum", "out-of-bounds", "cufftExecR2C writes 33 elements"},
           {"toolkit", "lacking", "unsupported", "cublasSgetrfBatched"},
           {"toolkit", "early", "missing-sync", "cublasScopy"},
           {"toolkit", "unfilled", "uninitialized-read", "declared here"},
           {"toolkit", "stride", "out-of-bounds", "reads"},
           {"toolkit", "twenty", "misaligned", "leading dimension is 20"},
           {"toolkit", "start", "misaligned", "8 bytes past a multiple of 32"},
           {"toolkit", "apart", "undefined-value", "different addresses"},
           {"toolkit", "few", "divergent-barrier", "only 16 of the warp's 32 lanes"},
           {"toolkit", "pending", "shared-race", "asynchronous copy"},
           {"toolkit", "others", "shared-race", "asynchronous copy"},
           {"toolkit", "surface", "out-of-bounds", "byte 32 of row 0"},
           {"toolkit", "edge", "missing-sync", "cudaGraphAddMemsetNode"}}) {
    expect_finding(mistake);
  }
}

TEST(Mistakes, WithCcclAreFoundAtTheProgramsLines) {
  for (const Mistake& mistake :
       std::vector<Mistake>{{"cccl", "functor", "out-of-bounds", "reads"},
                            {"cccl", "range", "out-of-bounds", "reads"},
                            {"cccl", "unset", "uninitialized-read", "nothing has set"},
                            {"cccl", "storage", "shared-race", "storage"},
                            {"cccl", "absent", "deadlock", ""},
                            {"cccl", "wait", "shared-race", "asynchronous copy"}}) {
    expect_finding(mistake);
  }
}

}  // namespace
}  // namespace warpgrade::test
