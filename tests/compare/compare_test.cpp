#include "compare/compare.h"

#include <gmock/gmock.h>

#include <cmath>

#include "compare/digits.h"
#include "formats/data_file.h"

namespace warpgrade::compare {
namespace {

using formats::Array;
using testing::HasSubstr;

std::string message_of(const std::optional<Difference>& difference) {
  return difference ? difference->message : "same";
}

bool passes(float expected, float got, const Tolerance& tolerance) {
  return !compare_arrays(Array::of<float>({expected}), Array::of<float>({got}), tolerance);
}

Tolerance inferred_from(std::string_view raw) {
  Digits digits;
  digits.add(formats::parse_array(raw, formats::Format::raw, "f"), raw);
  return tolerance_for(digits);
}

TEST(CompareArrays, SaysWhereWhatAndHowMany) {
  EXPECT_EQ(message_of(compare_arrays(Array::of<uint32_t>({1, 127, 127}),
                                      Array::of<uint32_t>({1, 128, 300}))),
            "index 1: expected 127, got 128; 2 of 3 values differ");
  EXPECT_EQ(
      message_of(compare_arrays(Array::of<double>({1, 2, 3, 4}, {2, 2}),
                                Array::of<float>({1, 2, 3.5, 4}, {2, 2}), {.absolute = 0.25})),
      "row 1, column 0: expected 3, got 3.5 (may be off by 0.25); 1 of 4 values differs");
}

TEST(CompareArrays, ComparesByValueAcrossTypes) {
  EXPECT_FALSE(compare_arrays(Array::of<uint32_t>({0, 127}), Array::of<uint8_t>({0, 127})));
  EXPECT_FALSE(compare_arrays(Array::of<uint32_t>({0, 127}), Array::of<float>({0, 127})));
  EXPECT_FALSE(compare_arrays(Array::of<uint32_t>({UINT32_MAX}), Array::of<int32_t>({-1})));
  EXPECT_TRUE(compare_arrays(Array::of<uint32_t>({256}), Array::of<uint8_t>({0})));
  EXPECT_TRUE(
      compare_arrays(Array::of<int64_t>({(1LL << 60) + 1}), Array::of<int64_t>({1LL << 60})));
}

TEST(CompareArrays, ChecksTheShape) {
  const std::vector<int32_t> six{1, 2, 3, 4, 5, 6};
  EXPECT_FALSE(compare_arrays(Array::of(six, {1, 6}), Array::of(six)));
  EXPECT_EQ(message_of(compare_arrays(Array::of(six, {2, 3}), Array::of(six, {3, 2}))),
            "the answer has the wrong shape: expected 2 x 3 values, got 3 x 2");
  EXPECT_TRUE(compare_arrays(Array::of(six), Array::of<int32_t>({})));
}

TEST(CompareArrays, NothingButItselfMeetsNanOrInfinity) {
  const Tolerance any{.absolute = INFINITY, .relative = 1};
  EXPECT_FALSE(passes(1, NAN, any));
  EXPECT_FALSE(passes(1, INFINITY, any));
  EXPECT_FALSE(passes(INFINITY, 1e38F, any));
  EXPECT_FALSE(passes(NAN, 1, any));
  EXPECT_TRUE(passes(INFINITY, INFINITY, {}));
  EXPECT_TRUE(passes(0.0F, -0.0F, {}));
}

TEST(CompareArrays, AppliesEachKindOfTolerance) {
  EXPECT_TRUE(passes(1000, 1001, {.relative = 1e-3}));
  EXPECT_FALSE(passes(1000, 1002, {.relative = 1e-3}));
  const Array bounds = Array::of<float>({0.5, 0.125});
  const Array expected = Array::of<float>({1, 1});
  EXPECT_FALSE(compare_arrays(expected, Array::of<float>({1.5, 1.125}), {.bounds = &bounds}));
  EXPECT_EQ(compare_arrays(expected, Array::of<float>({1.25, 1.25}), {.bounds = &bounds})->where,
            "index 1");
  EXPECT_THROW(passes(1, 1, {.bounds = &bounds}), UsageError);
}

TEST(CompareArrays, HintsAtThePattern) {
  const Array ones = Array::of(std::vector<float>(20, 1));
  std::vector<float> got(20, 0);
  EXPECT_THAT(compare_arrays(ones, Array::of(got))->hint, HasSubstr("Every value is zero"));
  std::fill_n(got.begin(), 16, 1);
  EXPECT_THAT(compare_arrays(ones, Array::of(got))->hint, HasSubstr("Only the last values"));
}

TEST(CompareImages, AllowsRoundingAndNothingMore) {
  const auto image = [](float last) { return Array::of<float>({0, 0, 0, 1, 1, last}, {1, 2, 3}); };
  EXPECT_FALSE(compare_images(image(0.5), image(0.5F + 1 / 255.F)));
  EXPECT_EQ(message_of(compare_images(image(0.5), image(0.51F))),
            "row 0, column 1, channel 2: expected 0.5, got 0.51 (may be off by 0.0059); 1 of 6 "
            "samples differs");
  EXPECT_TRUE(compare_images(image(0), image(NAN)));
  EXPECT_THAT(compare_images(image(1), image(1.5))->hint, HasSubstr("Clamp"));
  EXPECT_EQ(compare_images(image(0), Array(formats::ElementType::float32, {2, 1, 3}))->where,
            "shape");
}

TEST(CompareText, IgnoresLayoutButNotOrder) {
  EXPECT_FALSE(compare_text("sum 1.5\nok\n", "\xEF\xBB\xBF sum\t1.50 \r\n\r\nok"));
  EXPECT_FALSE(compare_text("1.000", "1.004", {.absolute = 0.01}));
  EXPECT_TRUE(compare_text("1.0", "nan", {.absolute = 10}));
  EXPECT_TRUE(compare_text("9007199254740993", "9007199254740992"));
  EXPECT_EQ(message_of(compare_text("a\nb\n", "b\na\n")),
            "line 1: expected 'a', got 'b'; 2 of 2 lines differ");
  EXPECT_EQ(message_of(compare_text("a\nb\n", "a\n")),
            "line 2: expected 'b', got the end of the output; 1 of 2 lines differs");
  EXPECT_THAT(message_of(compare_text("", "\x1b[2J")), HasSubstr("got '\\x1b[2J'"));
}

TEST(CompareUnorderedLines, CountsRepeats) {
  EXPECT_FALSE(compare_unordered_lines("2^6=64\n4^3=64\n", "4 ^ 3 = 64\r\n\r\n2^6=64"));
  EXPECT_FALSE(compare_unordered_lines("", "\n"));
  EXPECT_EQ(message_of(compare_unordered_lines("a\nb\n", "a\na\n")),
            "the line 'b' is missing, and line 2, 'a', is not expected; 1 missing and 1 extra, of "
            "2 expected");
}

TEST(Digits, TheToleranceSuitsWhatWasWritten) {
  EXPECT_TRUE(passes(1.25F, 1.254F, inferred_from("2\n1.25 3.50")));
  EXPECT_FALSE(passes(1.25F, 1.26F, inferred_from("2\n1.25 3.50")));
  EXPECT_FALSE(passes(1.5F, 1.501F, inferred_from("1\n1.500000")));
  EXPECT_FALSE(passes(3, 3.1F, inferred_from("2\n3 4")));
  EXPECT_FALSE(passes(1.2e-5F, 0, inferred_from("1\n1.2e-05")));
  EXPECT_TRUE(passes(123000, 123400, inferred_from("2\n1.23e+05 1.50e+00")));
  EXPECT_TRUE(passes(3e7F, 3e7F + 64, inferred_from("1\n30000000")));
}

}  // namespace
}  // namespace warpgrade::compare
