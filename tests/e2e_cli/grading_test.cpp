#include <gmock/gmock.h>

#include <chrono>
#include <csignal>
#include <thread>

#include "support/grade.h"

namespace warpgrade::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kTwiceFunction = R"(
__global__ void kernel(int* value) { *value *= 2; }
extern "C" int twice(int value) {
  int* on_device;
  cudaMalloc(&on_device, sizeof value);
  cudaMemcpy(on_device, &value, sizeof value, cudaMemcpyHostToDevice);
  kernel<<<1, 1>>>(on_device);
  cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(on_device);
  return value;
}
)";

/// Each input makes it end in another way, so one build serves many checks.
constexpr const char* kEndings = R"(
#include <cstdio>
#include <cstdlib>
#include <csignal>
__global__ void spin(volatile int* flag) { for (int i = 0; i >= *flag; i = (i + 1) % 9) flag[1] = i; }
int main() {
  int n = 0;
  if (scanf("%d", &n) != 1 || n == 1) return fputs("gave up\x1b[2J\n", stderr), 3;
  while (n == 2) puts("flood flood flood flood");
  if (n == 3) {
    int* flag;
    cudaMalloc(&flag, 8);
    cudaMemset(flag, 0, 8);
    spin<<<1, 1>>>(flag);
    cudaDeviceSynchronize();
  }
  printf("%d\n", n == 4 ? 0 : twice(n));
  fflush(stdout);
  if (n == 5) raise(SIGKILL);
  return n == 6;
}
)";

/// A lab in which a number is to be doubled, with a case of 10 points for each number.
class Doubling : public ::testing::Test {
 protected:
  Doubling() { here.write("work/main.cu", std::string(kTwiceFunction) + kEndings); }

  void write_lab(const std::string& keys, const std::vector<int>& numbers,
                 const std::string& comparison = "") const {
    std::string spec = "version: 1\n" + keys + "\ninputs: [{file: in.txt}]\n" +
                       "outputs: [{file: out.txt" + comparison + "}]\n" +
                       "limits: {instructions: 100000, output: 64KiB}\ncases:\n";
    for (const int number : numbers) {
      const std::string name = "n" + std::to_string(number);
      spec += "  - {name: " + name + ", points: 10}\n";
      here.write("datasets/twice/" + name + "/in.txt", std::to_string(number) + "\n");
      here.write("expected/twice/" + name + "/out.txt", std::to_string(2 * number) + "\n");
    }
    here.write("labs/twice/lab.yaml", spec);
  }

  Workspace here;
};

TEST_F(Doubling, EachEndingGetsItsFindingAndItsPoints) {
  write_lab("run: stdio", {1, 2, 3, 4, 5, 6, 7});
  const Outcome outcome = here.grade_json({"twice", "work"});
  EXPECT_EQ(outcome.status, 1) << outcome;
  const Json work = outcome.submission();
  const std::vector<std::pair<double, std::string>> wanted{{0, "crash"},
                                                           {0, "output-limit"},
                                                           {0, "timeout at line 16"},
                                                           {0, "expected '8', got '0'"},
                                                           {5, "right output, but crash"},
                                                           {10, ""},
                                                           {10, ""}};
  for (size_t i = 0; i < wanted.size(); ++i) {
    EXPECT_EQ(work["tests"][i]["score"], wanted[i].first) << outcome.err;
    EXPECT_THAT(work["tests"][i]["note"].get<std::string>(), HasSubstr(wanted[i].second));
  }
  EXPECT_THAT(outcome.err, HasSubstr("exited with status 3; its last message was \"gave up"));
  EXPECT_THAT(outcome.err, HasSubstr("warning[crash]: the program exited with status 1 after"));
  EXPECT_THAT(outcome.err, HasSubstr("rerun: grade twice work --backend cpu --case n4"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("\x1b")));
  EXPECT_EQ(here.grade_json({"twice", "work", "--jobs", "1", "--no-cache"}).out, outcome.out);

  EXPECT_EQ(here.grade_json({"twice", "work", "--fail-under", "35%"}).status, 0);
  EXPECT_EQ(here.grade_json({"twice", "work", "--fail-under", "36"}).status, 1);
  const Outcome one = here.grade({"twice", "work", "--case", "n7"});
  EXPECT_EQ(one.status, 0) << one;
  EXPECT_THAT(one.out, HasSubstr("> 14\n"));
  EXPECT_THAT(one.out, HasSubstr("Score: 10/10"));
}

TEST(BrokenMachine, CostsTheStudentNothing) {
  const fs::path solution = source_dir() / "labs/histogram/solutions/private_bins.cu";
  // Some clusters limit the address space, and AddressSanitizer then cannot start.
  const Outcome outcome = Workspace().run({"sh", "-c", "ulimit -v 16000000 && exec \"$@\"", "sh",
                                           grade_path(), "lab7", solution, "--case", "one-value",
                                           "--backend", "cpu", "--no-cache", "--json", "-"});
  EXPECT_EQ(outcome.status, 3) << outcome;
  EXPECT_THAT(outcome.submission()["reason"].get<std::string>(),
              HasSubstr("even a correct program fails"));
}

TEST_F(Doubling, AChangeOfPointsRerunsNothing) {
  const Words command{"twice", "work", "--verbose"};
  write_lab("run: stdio", {5, 8});
  EXPECT_THAT(here.grade_json({"twice", "work", "--verbose", "--no-cache"}).err,
              HasSubstr("ran n5"));
  write_lab("run: stdio\nfindings: {crash: {cost: 10%}}", {5, 8});
  const Outcome outcome = here.grade_json(command);
  EXPECT_EQ(outcome.submission()["score"], 19);
  EXPECT_THAT(outcome.err, Not(HasSubstr("ran n5")));
  here.write("expected/twice/n8/out.txt", "17\n");
  EXPECT_EQ(here.grade_json(command).submission()["score"], 9) << "a new answer is noticed";
}

TEST_F(Doubling, AFunctionRunsBehindTheLabsDriver) {
  write_lab("run: function\nfunction: twice", {21});
  here.write("labs/twice/supplied/driver.c", R"(#include <stdio.h>
      int twice(int value);
      int main(void) {
        int n = 0;
        fscanf(fopen("in.txt", "r"), "%d", &n);
        fprintf(fopen("out.txt", "w"), "%d\n", twice(n));
      })");
  here.write("twice.cu", kTwiceFunction);
  const Outcome outcome = here.grade_json({"twice", "twice.cu"});
  EXPECT_EQ(outcome.status, 0) << outcome;
}

TEST_F(Doubling, ACheckerDecidesAndItsCrashIsNoVerdict) {
  write_lab("run: stdio", {7, 8, 9}, ", checker: check.cpp");
  here.write("labs/twice/check.cpp", R"(#include <kit/checker.h>
      int main(int argc, char** argv) {
        const kit::Checker check(argc, argv);
        const int answer = std::stoi(check.answer_text());
        if (answer == 18) std::abort();
        return answer == 14 ? check.right() : check.wrong("too large");
      })");
  const Json work = here.grade_json({"twice", "work", "--case", "n7", "--case", "n8"}).submission();
  EXPECT_EQ(work["score"], 10);
  EXPECT_THAT(work["findings"][0]["message"].get<std::string>(), HasSubstr("too large"));
  const Outcome broken = here.grade_json({"twice", "work"});
  EXPECT_EQ(broken.status, 3) << broken;
  EXPECT_EQ(broken.submission()["status"], "ungraded");
}

TEST_F(Doubling, WithNoPathItSaysWhatItChose) {
  write_lab("run: stdio", {7});
  const auto choice = [&](const std::string& file) {
    here.write(file, here.read("work/main.cu"));
    const Outcome outcome = here.grade_json({"twice"});
    EXPECT_EQ(outcome.status, 0) << outcome;
    return outcome.err;
  };
  EXPECT_EQ(here.grade({"twice"}).status, 2);
  EXPECT_THAT(choice("labs/twice/solutions/main.cu"), HasSubstr("example solutions"));
  EXPECT_THAT(choice("main.cu"), HasSubstr("main.cu in the current folder"));
  EXPECT_THAT(choice("submissions/twice/student-01/main.cu"), HasSubstr("submissions/twice/"));
}

TEST_F(Doubling, AnUnwritableJsonFileDoesNotLoseTheReport) {
  write_lab("run: stdio", {7});
  const Outcome outcome = here.grade({"twice", "work", "--json", "work/main.cu/result.json"});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_THAT(outcome.out, HasSubstr("Score: 10/10"));
  EXPECT_THAT(outcome.err, HasSubstr("work/main.cu: Not a directory"));
}

TEST_F(Doubling, WatchGradesAgainOnASave) {
  write_lab("run: stdio", {7});
  here.write("streams/out", "");
  const pid_t watcher =
      here.start({grade_path(), "twice", "work/main.cu", "--watch"}, here.path() / "streams");
  const auto appears = [&](const std::string& text) {
    for (int tries = 0; tries < 2400; ++tries) {
      if (here.read("streams/out").find(text) != std::string::npos) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    return false;
  };
  EXPECT_TRUE(appears("Score: 10/10"));
  here.write("work/main.cu", "int main() {\n  return 0\n}\n");
  EXPECT_TRUE(appears("main.cu:2:11: error[compile-error]"));
  ::kill(watcher, SIGTERM);
  Workspace::wait_for(watcher);
}

}  // namespace
}  // namespace warpgrade::test
