// Grades a small class again and again, while killing its processes and spoiling its stored files.
// WARPGRADE_FAULT_TRIALS sets how many times, and WARPGRADE_FAULT_SEED the first trial's seed. The
// seed decides each fault and its delay; what the run is doing by then is up to the machine.

#include <chrono>
#include <csignal>
#include <iostream>
#include <set>
#include <thread>

#include "e2e_class/class_fixture.h"
#include "support/processes.h"

namespace warpgrade::test {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr const char* kTinyLab = R"(
version: 1
title: Tiny
run: stdio
generator: generate.cpp
inputs: [{file: in.txt, type: text}]
outputs: [{file: out.txt, type: text}]
cases:
  - {name: one, points: 40, params: {n: 1}}
  - {name: secret, points: 60, params: {n: 2}, secret: true}
)";

constexpr const char* kTinyGenerator = R"(
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
void put(const char* folder, const char* name, int value) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE* file = fopen(path, "w");
  usleep(10000);
  fprintf(file, "%d\n", value);
  fclose(file);
}
int main(int, char** argv) {
  const int value = atoi(argv[4] + 2) * 1000 + strtoull(argv[3], 0, 10) % 1000;
  put(argv[1], "in.txt", value);
  put(argv[2], "out.txt", 2 * value);
}
)";

constexpr const char* kTinyProgram = R"(
#include <stdio.h>
#include <unistd.h>
__global__ void twice(const int* in, int* out) { *out = *in < LIMIT ? 2 * *in : 1; }
int main() {
  int value, *cells;
  scanf("%d", &value);
  cudaMalloc(&cells, 8);
  cudaMemcpy(cells, &value, 4, cudaMemcpyHostToDevice);
  twice<<<1, 1>>>(cells, cells + 1);
  usleep(20000);
  cudaMemcpy(&value, cells + 1, 4, cudaMemcpyDeviceToHost);
  printf("%d\n", value);
  cudaFree(cells);
}
)";

int setting(const char* name, int otherwise) {
  const char* text = std::getenv(name);
  return text == nullptr ? otherwise : std::stoi(text);
}

class FaultInjection : public ClassTest {
 protected:
  void SetUp() override {
    write("labs/tiny/lab.yaml", kTinyLab);
    write("labs/tiny/generate.cpp", kTinyGenerator);
    give("class/ann.cu", std::string("#define LIMIT 9000") + kTinyProgram);
    give("class/bob.cu", std::string("#define LIMIT 2000") + kTinyProgram);
    give("now/out/summary.md", "somebody's notes");
    fs::create_directory(path() / "tmp");
    environment["WARPGRADE_CACHE"] = path() / "now/cache";
    environment["TMPDIR"] = path() / "tmp";

    const TempDir streams;
    const pid_t grader = start(command(), streams.path());
    std::set<std::string> kinds{"grade"};
    while (is_running(grader)) {
      for (const Process& process : descendants_of(grader)) kinds.insert(kind_of(process));
      std::this_thread::sleep_for(5ms);
    }
    ASSERT_EQ(wait_for(grader), 0) << read_file(streams.path() / "err");
    process_kinds_.assign(kinds.begin(), kinds.end());
    give("now/out/feedback/ann.txt", "edited by hand");
    ASSERT_EQ(run({"cp", "-a", "now", "warm"}).status, 0);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path() / "now")) {
      const std::string name = entry.path().lexically_relative(path());
      const auto holds_theirs = [&](const auto& file) { return file.first.starts_with(name); };
      if (std::ranges::none_of(theirs_, holds_theirs))
        stored_[kind_of(fs::path(name))].push_back(name);
    }
  }

  void trial(int seed) {
    random_.seed(seed);
    fs::remove_all(path() / "now");
    ASSERT_EQ(run({"cp", "-a", "warm", "now"}).status, 0);
    std::vector<std::string> victims(pick(3));
    for (std::string& kind : victims) kind = process_kinds_[pick(process_kinds_.size())];
    leave_work_to_do(victims);
    if (pick(2) == 0) spoil_a_file();

    const TempDir streams;
    const pid_t grader = start(command(), streams.path());
    for (const std::string& kind : victims) kill_one(grader, kind);
    for (size_t left = victims.empty() ? 1 + pick(3) : pick(2); left > 0; --left) {
      std::this_thread::sleep_for(1ms * pick(250));
      spoil_a_file();
    }
    EXPECT_TRUE(eventually([&] { return !is_running(grader); })) << "it hangs";
    ::kill(grader, SIGKILL);
    const Outcome harmed{wait_for(grader), read_file(streams.path() / "out"),
                         read_file(streams.path() / "err")};
    ++tally_["first run's exit status " + std::to_string(harmed.status)];
    if (Json::accept(harmed.out)) {
      for (const auto& [id, score] : scores_in(harmed)) {
        EXPECT_THAT(score, ::testing::AnyOf(right_.at(id), -1)) << harmed;
      }
    }

    const Outcome again = run(command());
    ASSERT_EQ(again.status, 0) << again;
    EXPECT_EQ(scores_in(again), right_) << again;
    EXPECT_EQ(scores_in({.out = read("now/out/results.json")}), right_);
    for (const auto& [name, text] : theirs_) EXPECT_EQ(read(name), text) << name;
    EXPECT_TRUE(eventually([&] { return fs::is_empty(path() / "tmp"); }));
  }

  std::map<std::string, int> tally_;

 private:
  void give(const std::string& name, const std::string& text) { write(name, theirs_[name] = text); }

  static Words command() {
    return {grade_path(), "tiny", "--class", "class",   "--backend", "cpu",
            "--json",     "-",    "--out",   "now/out", "--jobs",    "2"};
  }

  static bool is_running(pid_t child) {
    siginfo_t state{};
    return ::waitid(P_PID, child, &state, WEXITED | WNOHANG | WNOWAIT) == 0 && state.si_pid == 0;
  }

  static bool eventually(const std::function<bool()>& holds) {
    for (const auto end = Clock::now() + 3min; !holds() && Clock::now() < end;) {
      std::this_thread::sleep_for(10ms);
    }
    return holds();
  }

  static std::string kind_of(const Process& process) {
    if (process.name != "program") return process.name;
    std::string words;
    std::getline(std::ifstream("/proc/" + std::to_string(process.id) + "/cmdline"), words);
    return words.find("n=") == std::string::npos ? "program" : "generator";
  }

  /// Without the hashes in it.
  static std::string kind_of(const fs::path& file) {
    fs::path kind;
    for (const fs::path& part : file) {
      const bool is_hash =
          part.stem().string().find_first_not_of("0123456789abcdef") == std::string::npos;
      kind /= is_hash ? "*" : part;
    }
    return kind;
  }

  size_t pick(size_t count) { return random_() % count; }

  /// Compiling is most of the time, so it is repeated only where one of its processes is wanted.
  void leave_work_to_do(const std::vector<std::string>& victims) {
    if (victims.empty() && pick(4) == 0) return;
    for (const char* folder : {"now/cache/evidence", "now/out/.warpgrade/evidence"}) {
      fs::remove_all(path() / folder);
    }
    const std::set<std::string> always_run{"grade",      "sh",      "bwrap",
                                           "supervisor", "program", "device"};
    if (std::ranges::all_of(victims,
                            [&](const std::string& kind) { return always_run.contains(kind); }))
      return;
    fs::remove_all(path() / "now/cache/cases");
    for (const std::string& program : stored_.at("now/cache/builds/*/program")) {
      fs::remove_all((path() / program).parent_path());
    }
  }

  void kill_one(pid_t grader, const std::string& kind) {
    const int signal = pick(2) == 0 ? SIGKILL : SIGTERM;
    const auto delay = 1ms * (kind == "grade" ? pick(400) : pick(100));
    for (std::this_thread::sleep_for(delay); is_running(grader); std::this_thread::sleep_for(3ms)) {
      std::vector<Process> processes = descendants_of(grader);
      processes.insert(processes.begin(), {grader, "grade"});
      for (const Process& process : processes) {
        if (kind_of(process) != kind || ::kill(process.id, signal) != 0) continue;
        ++tally_["killed " + kind];
        return;
      }
    }
  }

  void spoil_a_file() {
    const auto& [kind, names] = *std::next(stored_.begin(), static_cast<int>(pick(stored_.size())));
    const fs::path file = path() / names[pick(names.size())];
    const size_t way = pick(4);
    const size_t place = random_();
    std::error_code gone;
    if (!fs::exists(file, gone)) return;
    ++tally_["spoilt " + kind];
    const uintmax_t size = fs::file_size(file, gone);
    if (gone || size == 0 || way == 0) {
      fs::remove_all(file, gone);
    } else if (way == 1) {
      fs::resize_file(file, place % size, gone);
    } else {
      std::fstream stream(file, std::ios::in | std::ios::out | std::ios::binary);
      const auto at = static_cast<std::streamoff>(place % size);
      const std::string spoilt = way == 2
                                     ? std::string(1, static_cast<char>(stream.seekg(at).get() ^ 1))
                                     : std::string(size - at, '\0');
      stream.seekp(at) << spoilt;
    }
  }

  const Scores right_{{"ann", 100}, {"bob", 40}};
  std::map<std::string, std::string> theirs_;
  std::vector<std::string> process_kinds_;
  std::map<std::string, std::vector<std::string>> stored_;  ///< files and folders, by kind
  std::mt19937 random_;
};

TEST_F(FaultInjection, ARerunGivesRightScoresAndNobodysFileChanges) {
  const int first = setting("WARPGRADE_FAULT_SEED", 1);
  for (int seed = first; seed < first + setting("WARPGRADE_FAULT_TRIALS", 3) && !HasFailure();
       ++seed) {
    SCOPED_TRACE("WARPGRADE_FAULT_SEED=" + std::to_string(seed));
    trial(seed);
  }
  for (const auto& [what, count] : tally_) std::cout << count << '\t' << what << '\n';
}

}  // namespace
}  // namespace warpgrade::test
