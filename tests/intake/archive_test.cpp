#include <sys/stat.h>

#include "intake/fixtures.h"

namespace warpgrade::intake {
namespace {

class Archives : public IntakeTest {
 protected:
  std::string refusal_of(const Items& items) {
    const Submission got = read(items);
    EXPECT_EQ(got.problem, Problem::refused);
    return got.explanation;
  }
};

TEST_F(Archives, OpensEachFormatWithinAnother) {
  for (const char* name : {"x.zip", "x.tar", "x.tar.gz", "x.tar.bz2", "x.tar.xz", "x.7z"}) {
    const std::string inner = packed({{"project/src/lab7.cu", program()}}, name);
    const Submission got = read({{"OUTER.ZIP", packed({{name, inner}})}});
    EXPECT_THAT(names_in(got), ElementsAre("lab7.cu")) << name << got.explanation;
    EXPECT_TRUE(got.root.empty());
  }
}

TEST_F(Archives, OpensATarWithCanvassCounterInItsExtension) {
  EXPECT_EQ(read({{"a.tar-1.gz", packed({{"a.cu", program()}}, "x.tar.gz")}}).program, "a.cu");
}

TEST_F(Archives, DecodesNames) {
  const auto name_of_stored = [&](const std::string& stored) {
    return read({{"a.zip", packed({{stored, program()}})}}).program;
  };
  EXPECT_EQ(name_of_stored("\x8b\xa0\xa1\xa0\\\xef\xa4\xe0\xae.cu"), "%EF%A4%E0%AE.cu");
  EXPECT_EQ(name_of_stored("ядро.cu"), "ядро.cu");
  EXPECT_EQ(name_of_stored("мои\u0306.cu"), "мой.cu");
}

TEST_F(Archives, RefusesAPathOfAnyDepthAtOnce) {
  for (const int depth : {100, 30'000}) {
    std::string path;
    for (int i = 0; i < depth; ++i) path += "d/";
    const Items items{
        {"a/a.cu", program()}, {"b/" + path + "x.cu", program()}, {"c/c.cu", program()}};
    EXPECT_THAT(refusal_of({{"a.zip", packed(items)}}), HasSubstr("too deep"));
    const Roster roster(zip_with(items), wanted_);
    EXPECT_EQ(roster.read(roster.students().at(0)).program, "a.cu");
    EXPECT_THAT(roster.read(roster.students().at(1)).explanation, HasSubstr("too deep"));
  }
}

TEST_F(Archives, RefusesPathsAndLinksThatLeave) {
  for (const char* path : {"../x.cu", "a/../../x.cu", "/tmp/x.cu", "..\\x.cu", "C:\\x.cu"}) {
    EXPECT_THAT(refusal_of({{"a.zip", packed({{"a.cu", program()}, {path, "x"}})}}),
                HasSubstr("leaves its folder"));
  }
  EXPECT_THAT(refusal_of({{"a.tar", packed({{"a.cu", "../b.cu", true}}, "x.tar")}}),
              HasSubstr("the link 'a.cu'"));
  const fs::path elsewhere = folder_with({{"solution.cu", program()}});
  EXPECT_EQ(refusal_of({{"a.cu", elsewhere / "solution.cu", true}}),
            "a.cu is a link that leaves its folder");
  EXPECT_EQ(read({{"dir", elsewhere, true}, {"loop", ".", true}}).problem, Problem::no_source);
}

TEST_F(Archives, RefusesWhatIsPastALimit) {
  limits_ = {.unpacked_bytes = 1 << 20, .source_bytes = 1000, .entries = 5, .nested_archives = 2};
  EXPECT_EQ(refusal_of({{"a.zip", packed({{"big.bin", std::string(2 << 20, 0)}})}}),
            "a.zip/big.bin takes the unpacked size past the limit of 1 MiB");
  EXPECT_THAT(refusal_of({{"a.zip", packed({{"a.cu", std::string(1001, ' ')}})}}),
              HasSubstr("source files past the limit"));
  EXPECT_THAT(refusal_of({{"a.zip", packed(Items(6, {"x.bin", ""}))}}), HasSubstr("5 files"));
  const std::string twice = packed({{"b.zip", packed({{"a.cu", program()}})}});
  EXPECT_EQ(read({{"a.zip", twice}}).problem, Problem::none);
  EXPECT_THAT(refusal_of({{"a.zip", packed({{"c.zip", twice}})}}), HasSubstr("2 archives"));
}

TEST_F(Archives, DamageIsARefusalAndNeverAZero) {
  const std::string whole = packed({{"a.cu", program()}});
  EXPECT_THAT(refusal_of({{"a.zip", whole.substr(0, 75)}}), HasSubstr("a.zip"));
  EXPECT_EQ(refusal_of({{"a.zip", "just some words"}}), "a.zip is not an archive, or is damaged");
}

TEST_F(Archives, APipeIsNotOpened) {
  const fs::path folder = folder_with({});
  ASSERT_EQ(::mkfifo((folder / "a.cu").c_str(), 0600), 0);
  EXPECT_EQ(read_submission({folder}, wanted_).problem, Problem::no_source);
}

}  // namespace
}  // namespace warpgrade::intake
