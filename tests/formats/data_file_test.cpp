#include "formats/data_file.h"

#include <gmock/gmock.h>

#include "base/files.h"

namespace warpgrade::formats {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

Array floats(std::string_view text, Format format) {
  return parse_array(text, format, "f", ElementType::float32);
}

std::string error_of(std::string_view text, Format format,
                     ElementType type = ElementType::float32) {
  try {
    parse_array(text, format, "f", type);
  } catch (const DataError& error) {
    return error.what();
  }
  return "no error";
}

std::string npy_file(const std::string& dictionary, const std::string& values) {
  return "\x93NUMPY\x01\x00"s + static_cast<char>(dictionary.size()) + '\0' + dictionary + values;
}

TEST(Raw, UntidyVectorsReadAsCleanOnes) {
  for (const std::string& text :
       {"3\n1\n-2.5\n300\n"s,
        "\xEF\xBB\xBF"
        "3\r\n1.\r\n-2.5\r\n3e2"s,
        "\n 3 \n\n1\t-2.5 \t+3.0E+02 \n\n"s, "3 1 -2.5 300"s, "3\r1\r-2.5\r300\r\x1a"s,
        "\xFF\xFE"
        "3\0\n\0"
        "1\0 \0-\0"
        "2\0.\0"
        "5\0 \0"
        "3\0"
        "0\0"
        "0\0"s}) {
    EXPECT_EQ(floats(text, Format::raw), Array::of<float>({1, -2.5, 300})) << text;
  }
}

TEST(Raw, KeepsTheShapeOfASingleRow) {
  EXPECT_EQ(floats("1 3\n1 2 3 \n", Format::raw).shape(), (Shape{1, 3}));
  EXPECT_EQ(floats("2 2 1 2 3 4", Format::raw).shape(), (Shape{2, 2}));
  EXPECT_EQ(floats("0\n", Format::raw).shape(), Shape{0});
}

TEST(Raw, IntegersKeepEveryDigit) {
  EXPECT_EQ(parse_array("4\n7.\n1e3\n-1\n4294967295", Format::raw, "f", ElementType::uint32),
            Array::of<uint32_t>({7, 1000, UINT32_MAX, UINT32_MAX}));
  EXPECT_EQ(parse_array("1\n9007199254740993.0", Format::raw, "f", ElementType::int64),
            Array::of<int64_t>({9007199254740993}));
}

TEST(Raw, ErrorsNameTheLineAndColumn) {
  EXPECT_EQ(error_of("3\n1\n2 x7\n", Format::raw), "f:3:3: 'x7' is not a number");
  EXPECT_EQ(error_of("3\r\n1\r\n2\r\n", Format::raw),
            "f:3:2: the first line promises 3 values, but the file holds 2");
  EXPECT_EQ(error_of("1\n1 2\n", Format::raw),
            "f:2:3: the first line promises 1 values, but the file holds 2");
  EXPECT_EQ(
      error_of("2 3\n1 2\n4 5 6\n", Format::raw),
      "f:2:4: the first line promises 2 x 3 values, but the file holds 5; this row has 2, not 3");
  EXPECT_EQ(error_of("1\n1.5", Format::raw, ElementType::int32),
            "f:2:1: '1.5' is not a whole number");
  EXPECT_EQ(error_of("1\n256", Format::raw, ElementType::uint8),
            "f:2:1: '256' does not fit in uint8");
  EXPECT_EQ(error_of("1\n1e39", Format::raw), "f:2:1: '1e39' does not fit in float32");
  EXPECT_THAT(error_of("0.5\n0.25\n", Format::raw),
              HasSubstr("f:1:1: the first line must give the count"));
  EXPECT_THAT(error_of("2000000000 2000000000\n1", Format::raw), HasSubstr("more than the limit"));
  EXPECT_THAT(error_of("version https://git-lfs.github.com/spec/v1\n", Format::raw),
              HasSubstr("git lfs pull"));
}

TEST(Table, SpreadsheetFormsReadAsCleanOnes) {
  for (const char* text :
       {"1,2.5\n-3,4000\n", "\xEF\xBB\xBFx,y\r\n1, 2.5,\r\n,,\r\n-3,4e3,\r\n\r\n",
        "Results, 2024, run 1\n\na;b\n1;2,5\n-3;4000", "sep=;\n1;2,5\n-3;4.000,0\n",
        "\"1\",\"2,5\"\n\"-3\",\"4 000\"\n", "1\t2.5\n−3\t4,000.0\n", "1  2.5\n-3 4000\n"}) {
    EXPECT_EQ(floats(text, Format::csv), Array::of<float>({1, 2.5, -3, 4000}, {2, 2})) << text;
  }
  EXPECT_EQ(floats("1,5\n2,25\n", Format::tsv), Array::of<float>({1.5, 2.25}, {2, 1}));
  EXPECT_EQ(floats("x\n1,0625\n2\n", Format::csv), Array::of<float>({1.0625, 2}, {2, 1}));
  EXPECT_EQ(floats("1;1,250\n", Format::csv), Array::of<float>({1, 1.25}, {1, 2}));
}

TEST(Table, ANegativeZeroIsNotWrittenAsTheStartOfADecimal) {
  const Array row = Array::of<float>({-0.0F, 25}, {1, 2});
  EXPECT_EQ(serialize(row, Format::csv), "-0.0,25.0\n");
  EXPECT_EQ(floats(serialize(row, Format::csv), Format::csv), row);
}

TEST(Table, ACommaThatMayBeDecimalIsNamedUnlessSomethingSettlesIt) {
  for (const char* text : {"1,5\n2,25\n", "Weights\n1,5\n2\n", "1,5"}) {
    EXPECT_THAT(error_of(text, Format::csv), HasSubstr("'1,5' may be one number")) << text;
  }
  const Array pairs = Array::of<float>({1, 5, 2, 25}, {2, 2});
  for (const char* text : {"x,y\n1,5\n2,25", "sep=,\n1,5\n2,25", "1, 5\n2, 25", "1,5\n2.0,25",
                           "\"1\",\"5\"\n\"2\",\"25\""}) {
    EXPECT_EQ(floats(text, Format::csv), pairs) << text;
  }
  EXPECT_EQ(floats(serialize(pairs, Format::csv), Format::csv), pairs);
  EXPECT_EQ(parse_output("1,5\n2,25", Format::csv, "f", ElementType::float32), pairs);
  EXPECT_EQ(parse_array("1,5", Format::csv, "f", ElementType::int32),
            Array::of<int32_t>({1, 5}, {1, 2}));
  EXPECT_EQ(floats("sep=;\n1,5\n2,25", Format::csv), Array::of<float>({1.5, 2.25}, {2, 1}));
}

TEST(Table, ARussianSpreadsheetIsReadOrItsFaultIsNamed) {
  const Array row = Array::of<float>({1234.5, 2}, {1, 2});
  EXPECT_EQ(floats("вес;рост\r\n1\u00A0234,5;2\r\n", Format::csv), row);
  EXPECT_EQ(floats("\xE2\xE5\xF1;\xF0\xEE\xF1\xF2\r\n1234,5;2\r\n", Format::csv), row);
  EXPECT_THAT(error_of("1\xA0"
                       "234,5;2",
                       Format::csv),
              HasSubstr("save the file as UTF-8"));
  EXPECT_THAT(error_of("\u00A01\n2\n", Format::csv), HasSubstr("no-break space"));
  EXPECT_THAT(error_of("1\n1\u00A0\n", Format::raw), HasSubstr("no-break space"));
}

TEST(Table, MistakesAreNotTakenForHeadings) {
  EXPECT_EQ(error_of("1,2x\n3,4\n", Format::csv), "f:1:3: '2x' is not a number");
  EXPECT_EQ(error_of("about 1.5\n3\n", Format::csv), "f:1:1: 'about 1.5' is not a number");
  EXPECT_EQ(error_of("１．５\n3\n", Format::csv), "f:1:1: '１．５' is not a number");
  EXPECT_EQ(error_of("n/a\n3\n", Format::csv), "f:1:1: 'n/a' is not a number");
  EXPECT_THAT(error_of("7;1.250\n", Format::csv), HasSubstr("may mark decimals or thousands"));
  EXPECT_EQ(error_of("1x\n3\n", Format::csv), "f:1:1: '1x' is not a number");
  EXPECT_EQ(error_of("a,b,c\n1,,2\n", Format::csv), "f:2:3: this cell is empty");
  EXPECT_EQ(error_of("x\n\"\"\n1\n\n2\n\"\"\n", Format::csv), "f:6:1: this cell is empty");
  EXPECT_EQ(error_of("1,2.0\n3\n4,5\n", Format::csv),
            "f:2:2: this row has 1 value, but the first has 2");
  EXPECT_THAT(error_of("1,\"1,250\"\n", Format::csv), HasSubstr("may mark decimals or thousands"));
  EXPECT_THAT(error_of("1,5;2.5\n", Format::csv),
              HasSubstr("f:1:5: '2.5' has another decimal mark"));
}

TEST(Image, ReadsTheHeadersThatCoursesHave) {
  const Array expected = Array::of<float>({10 / 255.F, 1}, {1, 2, 1});
  for (const char* bytes :
       {"P5\n2 1\n255\n\n\xff", "P5\n# made by hand\n2 1\n255\n\n\xffsurplus",
        "P5\r\n2 1\r\n255\r\n\n\xff", "P5\r\n2 1\r\n255\r\n\r\n\xff", "S6\n2 1 1\n255\n\n\xff",
        "P2 2 1 255 10 255", "P5\n2 1\n255\n10 255 "}) {
    EXPECT_EQ(floats(bytes, Format::image), expected) << bytes;
  }
  EXPECT_EQ(error_of("P6\n2 1\n255\nabc", Format::image),
            "f: a 2 x 1 image needs 6 bytes of samples, but the file holds 3");
  EXPECT_THAT(error_of("P6\n2 x\n255\n", Format::image), HasSubstr("f:2:3: expected the height"));
  EXPECT_THAT(error_of("\xFF\xD8\xFF", Format::image), HasSubstr("JPEG"));
}

TEST(Image, WritesTheNearestLevelAndKeepsVolumes) {
  EXPECT_EQ(
      serialize(Array::of<float>({97.4F / 255, 97.6F / 255, 2, 0.4F}, {1, 1, 4}), Format::image),
      "S6\n1 1 4\n255\nab\xff"
      "f");
}

TEST(Npy, ConvertsByteOrderLayoutAndType) {
  const std::string bytes = npy_file("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }",
                                     "\0\1\0\4\0\2\0\5\0\3\0\6"s);
  EXPECT_EQ(floats(bytes, Format::npy), Array::of<float>({1, 2, 3, 4, 5, 6}, {2, 3}));
  EXPECT_EQ(error_of(bytes + "x", Format::npy),
            "f: 2 x 3 values need 12 bytes, but the file holds 13");
  EXPECT_THAT(error_of(npy_file("{'descr': '<c8', 'fortran_order': False, 'shape': (0,)}", ""),
                       Format::npy),
              HasSubstr("'<c8' is not supported"));
}

TEST(DataFile, FollowsTheExtensionInAnyCase) {
  const TempDir folder;
  const Array values = Array::of<int32_t>({1, -2, 3, 4}, {2, 2});
  for (const char* name : {"a.RAW", "a.dat", "a.csv", "a.tsv", "a.npy", "a.unknown"}) {
    write_array(folder.path() / name, values);
    EXPECT_EQ(read_array(folder.path() / name, ElementType::int32), values) << name;
  }
  EXPECT_EQ(read_file(folder.path() / "a.tsv"), "1\t-2\n3\t4\n");
  EXPECT_THROW(read_array(folder.path() / "absent.raw"), DataError);
  EXPECT_THROW(read_array(folder.path()), DataError);
}

}  // namespace
}  // namespace warpgrade::formats
