#include "e2e_class/class_fixture.h"
#include "model/json.h"
#include "report/sample_class.h"

namespace warpgrade::test {
namespace {

model::Submission student_with_pictures() {
  using Type = model::Picture::Type;
  model::Submission submission = student("student-01", 50);
  for (const Type type : {Type::error_map, Type::bars, Type::grid}) {
    model::Test& test = submission.tests.emplace_back(submission.tests.front());
    test.picture = {type, 1, 2, 1, 2, {0, 1}, {1, 1}};
  }
  const Counters strided{
      .global_loads = 32, .global_load_sectors = 32, .global_load_sectors_needed = 4};
  const WarpAccess read{"global", "read", 4, 0, 3, {0, 1, 2}, {0, 128, 256}};
  submission.profile = {{{.name = "k", .lines = {{{"lab.cu", 3}, strided, read}}}}};
  submission.findings[0].accesses = {read, {"global", "write", 4, 0, 2, {9}, {128}}};
  return submission;
}

model::Result class_for_the_page() {
  model::Result result =
      class_of({student_with_pictures(), hostile_student(), ungraded_student("x")});
  for (int i = 0; i < 117; ++i) {
    result.submissions.push_back(student("right-" + std::to_string(i), 100));
  }
  const model::Item timed{.name = "large", .verdict = model::Verdict::passed};
  result.submissions[3].speed = {{timed, 0.004, 0.001}};
  result.submissions[4].speed = {{timed, 0.002, 0.001}};
  result.submissions[5].speed = {{timed, 0.000001, 0.001}};
  result.submissions[5].speed[0].flag = "faster than the card";
  return result;
}

std::string percent_decoded(const std::string& text) {
  std::string bytes;
  for (size_t i = 0; i < text.size(); i += text[i] == '%' ? 3 : 1) {
    bytes +=
        text[i] == '%' ? static_cast<char>(std::stoi(text.substr(i + 1, 2), nullptr, 16)) : text[i];
  }
  return bytes;
}

class Reports : public ClassTest {
 protected:
  Reports() {
    write("stored.json", model::to_json(class_for_the_page()));
    grade({"report", "stored.json", "--out", "out"});
  }
};

TEST_F(Reports, ThePageWorksInChromium) {
  if (!is_installed("chromium")) GTEST_SKIP() << "chromium is not installed";
  const std::string script = read_file(source_dir() / "tests/e2e_class/use_page.js");
  const fs::path page =
      write("page.html", read("out/index.html") + "<script>" + script + "</script>");
  // Chromium's own sandbox does not start as root. No name resolves, so the page is offline.
  const Outcome outcome =
      run({"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--user-data-dir=profile",
           "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking",
           "--virtual-time-budget=5000", "--dump-dom", "file://" + page.string()});
  const size_t begin = outcome.out.find("<body>SEEN");
  ASSERT_NE(begin, std::string::npos) << outcome.err;
  const Json seen =
      Json::parse(outcome.out.substr(begin + 10, outcome.out.find("</body>") - begin - 10));

  ASSERT_EQ(seen.at("errors"), Json::array());
  EXPECT_EQ(seen.at("figures").get<Words>(),
            (Words{"120", "98.8 / 100", "100 / 100", "117 98%", "1 1%"}));
  EXPECT_EQ(seen.at("rows"), 50);
  EXPECT_EQ(seen.at("ranking").get<Words>(), (Words{"right-1", "right-0"}));
  EXPECT_EQ(seen.at("flagged").get<Words>(), Words{"timing flagged"});
  EXPECT_EQ(seen.at("timings").get<Words>(), Words{"The baseline1 ms"});
  EXPECT_EQ(seen.at("lowest"), "x");
  EXPECT_EQ(seen.at("racing").size(), 2);
  EXPECT_EQ(seen.at("marked").get<Words>(), Words{"  b = a[1];"});
  EXPECT_EQ(seen.at("counters").get<Words>(), Words{"32 global loads, using 4 of 32 bytes"});
  EXPECT_EQ(seen.at("pictures"), 5);
  EXPECT_EQ(seen.at("clash").get<Words>(), (Words{"1", "9", "32"})) << "two threads, one cell";
  EXPECT_EQ(seen.at("sectors"), 3);
  EXPECT_THAT(seen.at("hostile").get<std::string>(), HasSubstr("&lt;/script&gt;&lt;img"));
  EXPECT_EQ(seen.at("markup"), 0);
  EXPECT_EQ(seen.at("partial"), 5);
  EXPECT_EQ(seen.at("alike"), 6);

  EXPECT_EQ(seen.at("refused").get<Words>(), Words{"At most 100 points"});
  write("out/adjustments.csv", percent_decoded(seen.at("saved")));
  const Outcome marked = grade({"report", "out", "--json", "-"});
  EXPECT_EQ(marked.submission(0).at("score"), 72.5) << marked.err;
  EXPECT_EQ(marked.submission(0).at("changes").at(0).at("reason"), "- a \"fair\"\nappeal");
  EXPECT_EQ(marked.submission(1).at("score"), 50);
}

TEST_F(Reports, JunitIsWellFormed) {
  if (!is_installed("xmllint")) GTEST_SKIP() << "xmllint is not installed";
  const Outcome outcome = run({"xmllint", "--xpath", "count(//failure)", "out/junit.xml"});
  EXPECT_EQ(outcome.out, "5\n") << outcome;
}

}  // namespace
}  // namespace warpgrade::test
