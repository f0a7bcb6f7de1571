#include "sandbox/fixture.h"

namespace warpgrade::sandbox {
namespace {

class WhileCompiling : public UnderMechanism {
 protected:
  Command compiling(const std::string& source) const {
    write_file(work / "main.cpp", source + "\nint main() { return 42; }\n");
    const fs::path folder = fs::path(COMPILER).parent_path();
    Command compile = command({COMPILER, "main.cpp", "-o", "main"});
    if (folder != "/usr/bin") compile.readable = {folder.parent_path()};
    return compile;
  }
};
INSTANTIATE_TEST_SUITE_P(Sandbox, WhileCompiling, confining_mechanisms());

TEST_P(WhileCompiling, AnHonestProgramBuildsAndRuns) {
  const Outcome build = run(compiling("#include <cstdint>"));
  ASSERT_TRUE(build.succeeded()) << build.errors;
  EXPECT_EQ(run(command({"./main"})).exit_code, 42);
}

TEST_P(WhileCompiling, AnAnswerCannotBeIncludedOrEmbedded) {
  const std::string answer = outside / "answer";
  write_file(answer, "int answer = 8675309;");
  for (const std::string& source :
       {"#include \"" + answer + "\"", "asm(\".incbin \\\"" + answer + "\\\"\");"}) {
    Command compile = compiling(source);
    const Outcome confined = run(compile);
    EXPECT_FALSE(confined.succeeded()) << source;
    EXPECT_THAT(confined.errors, testing::Not(testing::HasSubstr("8675309")));
    compile.mechanism = Mechanism::none;
    EXPECT_TRUE(run(compile).succeeded()) << source;
  }
}

TEST_P(WhileCompiling, AnEndlessCompileIsStopped) {
  write_file(work / "twice.h",
             "#if __INCLUDE_LEVEL__ < 40\n#include __FILE__\n#include __FILE__\n#endif\n");
  Command compile = compiling("#include \"twice.h\"");
  compile.limits.cpu_seconds = 0.2;
  EXPECT_EQ(run(compile).end, End::cpu_limit);
}

}  // namespace
}  // namespace warpgrade::sandbox
