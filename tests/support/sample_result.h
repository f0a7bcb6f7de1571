#pragma once

#include "model/result.h"

namespace warpgrade::test {

/// One submission with a race, a wrong answer, a secret test, a rule and unmeasured speed points.
inline model::Result sample_result() {
  using model::Verdict;
  model::Submission work{.id = "student-01",
                         .name = "Student One",
                         .email = "student-01@example.org",
                         .student_id = "1001",
                         .score = 5,
                         .max_score = 40,
                         .unmeasured_points = 20,
                         .sandbox = "bubblewrap",
                         .findings_from = "virtual-gpu"};
  work.sources = {{"lab.cu",
                   "__global__ void count(int* in) {\n"
                   "  bins[threadIdx.x] = 0;\n"
                   "\n"
                   "\tatomicAdd(&bins[in[0]], 1);  // count\n"
                   "}\n"}};
  const Counters loads{.global_loads = 64,
                       .global_load_sectors = 64,
                       .global_load_sectors_needed = 8,
                       .shared_atomics = 64};
  work.profile = Profile{{{"count", 1, 2, 2, 64, 900, 512, loads, {{{"lab.cu", 4}, loads}}}},
                         {.bytes_to_device = 256, .copies_to_device = 1}};

  model::Test racy{
      {"small", "64 values", Verdict::failed, 5, 10, 0, "right output, but shared-race at line 4"}};
  racy.output_right = true;
  racy.rerun = "grade histogram lab.cu --case small";
  racy.output = "[TRACE] 64 values\n";
  racy.timers = {{"Compute", "Counting", 0.00125}};
  racy.picture = {model::Picture::Type::bars, 1, 2, 1, 4096, {3, 0.5}, {3, 1}};
  model::Test wrong{{"large", "", Verdict::failed, 0, 10, 0, "index 5: expected 127, got 128"}};
  wrong.rerun = "grade histogram lab.cu --case large";
  model::Test secret{{"hidden", "", Verdict::failed, 0, 10, 0, "index 9: expected 31337, got 0"}};
  secret.secret = true;
  secret.output = "the input is 31337\n";
  secret.timers = {{"Copy", "31337", 1}};
  secret.profile = Profile{{}, {.bytes_to_device = 31337}};
  work.tests = {racy, wrong, secret};

  work.rules = {{{"private-bins", "Bins in shared memory", Verdict::failed, 0, 10, 0, "not met"},
                 "Use __shared__."}};
  work.speed = {{{"huge", "", Verdict::skipped, 0, 0, 20, "needs a real GPU"}}};
  work.findings = {
      {{Kind::shared_race,
        Severity::error,
        {"lab.cu", 4, 2},
        "two warps use 'bins' at once",
        "Put __syncthreads() between them.",
        {{{"lab.cu", 2, 21}, "written here"}},
        ThreadPosition{"count", {1, 0, 0}, {32, 0, 0}},
        BufferDescription{"shared array 'bins'", 512, {"lab.cu", 1}},
        1200},
       {"small", "large"}},
      {{Kind::crash, Severity::error, {"lab.cu", 31337}, "the value was 31337"}, {"hidden"}, true},
      {{Kind::wrong_answer, Severity::error, {}, "index 5: expected 127, got 128", "Clamp last."},
       {"large", "hidden"}}};
  return {.lab = "histogram",
          .title = "Histogram",
          .lab_digest = "0123abcd",
          .backend = "cpu",
          .device = "virtual GPU",
          .grader = "0.1.0",
          .submissions = {work}};
}

}  // namespace warpgrade::test
