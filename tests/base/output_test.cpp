#include "store/output.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "store/sealed.h"

namespace warpgrade::store {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Output : public testing::Test {
 protected:
  fs::path at(const char* name) const { return folder_.path() / name; }

  OutputFolder::Outcome grade(const std::string& text, const char* student = "ann") const {
    OutputFolder out(folder_.path());
    out.add_record("results.json", text);
    out.add("summary.md", text);
    out.add(std::string("feedback/") + student, text);
    out.remove_stale("feedback");
    return out.commit();
  }

  TempDir folder_;
};

TEST_F(Output, OnlyOurUnchangedFilesAreReplaced) {
  write_file(at("summary.md"), "unrelated");
  EXPECT_THAT(grade("1").warnings, ElementsAre(HasSubstr("summary.md")));
  write_private_file(at("feedback/ann"), "edited");
  fs::permissions(at("results.json"), fs::perms(0600));
  EXPECT_THAT(grade("2").warnings, ElementsAre(HasSubstr("feedback/ann, summary.md")));
  EXPECT_EQ(read_file(at("summary.md")), "unrelated");
  EXPECT_EQ(read_file(at("feedback/ann")), "edited");
  for (const char* name : {"summary.md.new", "feedback/ann.new", "results.json"}) {
    EXPECT_EQ(read_file(at(name)), "2");
  }
  for (const char* name : {"feedback/ann.new", "results.json"}) {
    EXPECT_EQ(fs::status(at(name)).permissions(), fs::perms(0600));
  }

  fs::remove(at("summary.md"));
  EXPECT_THAT(grade("3", "bob").warnings, ElementsAre(HasSubstr("left alone: feedback/ann")));
  EXPECT_FALSE(fs::exists(at("summary.md.new")) || fs::exists(at("feedback/ann.new")));
  EXPECT_EQ(read_file(at("feedback/ann")), "edited");
}

TEST_F(Output, ReportsOfUnknownOriginAreMovedAndNotLost) {
  write_file(at("results.json"), "old");
  write_file(at("feedback/ann"), "old, perhaps edited");
  EXPECT_THAT(OutputFolder(folder_.path()).commit().failures, IsEmpty());
  EXPECT_THAT(grade("1").warnings, ElementsAre(HasSubstr("earlier/")));
  EXPECT_EQ(read_file(at("feedback/ann")), "1");
  EXPECT_EQ(read_file(at("earlier/feedback/ann")), "old, perhaps edited");

  write_file(at("results.json"), "damaged");
  fs::remove_all(at(".warpgrade"));
  EXPECT_THAT(grade("2").failures, IsEmpty());
  EXPECT_EQ(read_file(at("results.json")), "2");
  EXPECT_EQ(read_file(at("earlier/results.json")), "old");
  EXPECT_EQ(read_file(at("earlier/results.json.2")), "damaged");
  EXPECT_FALSE(fs::exists(at("earlier/summary.md")));
}

TEST_F(Output, AnInputStaysAndAFailureStopsNoOtherFile) {
  EXPECT_THAT(grade("1").warnings, IsEmpty());
  protect_input(at("summary.md"));
  fs::remove_all(at("feedback"));
  write_file(at("feedback"), "a file");
  EXPECT_THAT(grade("2").failures, ElementsAre(HasSubstr("feedback")));
  EXPECT_EQ(read_file(at("summary.md")), "1");
  EXPECT_EQ(read_file(at("results.json")), "2");
}

TEST_F(Output, ANamedFileIsRefusedUnlessItIsOurs) {
  write_file(at("main.cu"), "int main");
  fs::create_symlink("main.cu", at("link"));
  for (const char* name : {"main.cu", "link", "."}) {
    EXPECT_THROW(OutputFile(at(name), "--json"), UsageError) << name;
  }
  for (const char* text : {"{1}", "{2}"}) EXPECT_FALSE(OutputFile(at("r"), "--json").write(text));
  write_file(at("r"), "{edited}");
  const auto is_result = [](std::string_view text) { return text.starts_with('{'); };
  EXPECT_TRUE(OutputFile(at("r"), "--json", is_result).write("{3}"));
  EXPECT_EQ(read_file(at("r.old")), "{edited}");
  protect_input(at("r"));
  EXPECT_THROW(OutputFile(at("r"), "--json", is_result), UsageError);
}

TEST_F(Output, NoDamageToASealedFileGoesUnseen) {
  write_sealed(at("a"), "text");
  EXPECT_EQ(read_sealed(at("a")), "text");
  const std::string whole = read_file(at("a"));
  write_file(at("b"), whole);
  EXPECT_FALSE(read_sealed(at("b")));
  for (size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 1;
    for (const std::string& text : {changed, whole.substr(0, i)}) {
      write_file(at("a"), text);
      EXPECT_FALSE(read_sealed(at("a"))) << text;
    }
  }
}

}  // namespace
}  // namespace warpgrade::store
