#include "batch/shards.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "base/text.h"
#include "batch/class_seed.h"
#include "batch/join.h"
#include "batch/shorten.h"
#include "report/sample_class.h"

namespace warpgrade::batch {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

/// The shards of a class of twelve.
std::vector<Part> shards(int count) {
  std::vector<intake::Student> everyone(12);
  for (size_t i = 0; i < everyone.size(); ++i) everyone[i].id = "student-" + std::to_string(i + 1);
  std::vector<Part> parts;
  for (int index = 1; index <= count; ++index) {
    Part& part = parts.emplace_back(Part{std::to_string(index) + ".json", test::class_of({})});
    part.result.shard = {index, count, class_digest(everyone)};
    for (const intake::Student* one : students_of(*part.result.shard, everyone)) {
      part.result.submissions.push_back(test::student(one->id, 50));
    }
  }
  return parts;
}

void expect_refused(const std::vector<Part>& parts, const char* message) {
  EXPECT_THAT([&] { merge(parts); }, ThrowsMessage<UsageError>(HasSubstr(message)));
}

TEST(Shards, AnyDivisionMergesIntoTheWholeClass) {
  model::Result whole = shards(1).front().result;
  whole.shard.reset();
  for (const int count : {2, 5, 20}) {
    std::vector<Part> parts = shards(count);
    std::ranges::reverse(parts);
    EXPECT_EQ(merge(parts), whole) << count;
  }
}

TEST(Shards, NamesThoseMissingOrGivenTwice) {
  const std::vector<Part> parts = shards(4);
  expect_refused({parts[0], parts[2]}, "missing shards 2/4, 4/4");
  expect_refused({parts[0], parts[0]}, "shard 1/4 is given twice");
  expect_refused({parts[0], shards(2)[1]}, "one of 4 shards, but 2.json is one of 2 shards");
}

TEST(Shards, RefusesDifferentGradings) {
  const auto with = [](const auto& change) {
    std::vector<Part> parts = shards(2);
    change(parts[1].result);
    return parts;
  };
  using model::Result;
  expect_refused(with([](Result& r) { r.lab = "matmul"; }), "histogram, but 2.json is matmul");
  expect_refused(with([](Result& r) { r.lab_digest = "x"; }), "different versions of the lab");
  expect_refused(with([](Result& r) { r.backend = "gpu"; }), "different back ends");
  expect_refused(with([](Result& r) { r.shard->class_digest = "x"; }), "lists of students");
}

TEST(Shards, WholeResultsJoinUnlessTheyShareAStudent) {
  const Part a{"a.json", test::class_of({test::student("a", 1)})};
  const Part b{"b.json", test::class_of({test::student("b", 1)})};
  EXPECT_EQ(merge({b, a}).submissions.size(), 2);
  expect_refused({a, b, a}, "'a' is in both");
}

TEST(Join, ShardsAndLateStudentsAddUpToTheClass) {
  const std::vector<Part> parts = shards(3);
  const model::Result two = join(parts[0].result, parts[2].result, "out");
  EXPECT_TRUE(two.shard);
  const model::Result whole = join(two, parts[1].result, "out");
  EXPECT_EQ(whole, merge(parts));
  EXPECT_EQ(join(whole, parts[0].result, "out"), whole);

  const model::Result again = join(whole, test::class_of({test::student("student-2", 7)}), "out");
  ASSERT_EQ(again.submissions.size(), 12);
  EXPECT_EQ(again.submissions[1].score, 7);
}

TEST(Join, RefusesWhatWouldLoseOrMixScores) {
  model::Result stored = test::class_of({test::student("ann", 1), test::student("bob", 1)});
  stored.submissions[0].student_id = "1";
  const auto joined = [&](const auto& change) {
    model::Result fresh = stored;
    change(fresh);
    return join(stored, fresh, "out").submissions.size();
  };
  using model::Result;
  EXPECT_EQ(joined([](Result& r) { r.lab_digest = "mended"; }), 2);
  EXPECT_EQ(joined([](Result& r) { r.submissions[0].id = "ann 1"; }), 2);
  EXPECT_THROW(joined([](Result& r) { r.lab = "matmul"; }), UsageError);
  EXPECT_THROW(joined([](Result& r) { r.only_cases = {"small"}; }), UsageError);
  EXPECT_THROW(joined([](Result& r) { r.submissions[0].student_id = "2"; }), UsageError);
  EXPECT_THROW(joined([](Result& r) {
                 r.lab_digest = "mended";
                 r.submissions.pop_back();
               }),
               UsageError);
}

TEST(Shorten, LargeSourcesKeepTheirFindingsLines) {
  std::string table;
  for (int line = 1; line <= 90'000; ++line) table += "int cell" + std::to_string(line) + ";\n";
  model::Submission one{.sources = {{"a.h", table},
                                    {"main.cu", "int main() {}"},
                                    {"b.h", std::string(4 << 20, 'x')}}};
  one.findings.emplace_back().place = {"a.h", 80'000};
  shorten_sources(one);
  EXPECT_LT(one.sources[0].text.size() + one.sources[2].text.size(), 400'000);
  EXPECT_EQ(split_lines(one.sources[0].text).at(79'999), "int cell80000;");
  EXPECT_EQ(one.sources[1].text, "int main() {}");
}

TEST(ClassSeed, IsPrivateAndOutlastsDamage) {
  const TempDir folder;
  const fs::path file = kept_seed(folder.path(), random_seed);
  const std::string seed = read_file(file);
  write_file(file, seed.substr(1));
  EXPECT_EQ(read_file(kept_seed(folder.path(), random_seed)), seed);
  EXPECT_EQ(fs::status(file).permissions(), fs::perms(0600));
  EXPECT_NE(read_file(kept_seed(TempDir().path(), random_seed)), seed);
}

TEST(Shards, ParsesOnlyAnIndexWithinItsCount) {
  EXPECT_EQ(parse_shard("2/4"), (model::Shard{2, 4}));
  for (const char* text : {"0/4", "5/4", "4", "", "1/2/3", "1/x", "-1/2", "1/99999999999"}) {
    EXPECT_THROW(parse_shard(text), UsageError) << text;
  }
}

}  // namespace
}  // namespace warpgrade::batch
