#include <gtest/gtest.h>

#include <bit>
#include <cmath>

#include "fuzz/data_file_properties.h"
#include "fuzz/mutate.h"

namespace warpgrade::formats {
namespace {

constexpr std::array kNumberFormats{Format::raw, Format::csv, Format::tsv, Format::npy};

Array random_matrix(ElementType type, std::mt19937& random) {
  Array array(type, {1 + random() % 4, 1 + random() % 4});
  for (size_t i = 0; i < array.bytes().size(); ++i) array.data()[i] = static_cast<char>(random());
  return array;
}

TEST(DataFileProperties, EveryValueSurvivesWritingAndReading) {
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const Array array =
        random_matrix(static_cast<ElementType>(round % kElementTypeNames.size()), random);
    for (const Format format : kNumberFormats) {
      const Array again = parse_array(serialize(array, format), format, "f", array.type());
      ASSERT_EQ(again.shape(), array.shape());
      ASSERT_FALSE(compare::compare_arrays(array, again)) << serialize(array, Format::raw);
    }
  }
}

TEST(DataFileProperties, DecimalsRoundAsTheCLibraryRoundsThem) {
  std::mt19937_64 random(2);
  // The first lies halfway between two floats, and the second just past such a point.
  std::vector<std::string> words{"16777217", "1.00000005960465", "-0.0"};
  while (words.size() < 50'000) {
    std::string word = std::to_string(random() >> (8 + random() % 56));
    word.insert(random() % (word.size() + 1), ".");
    if (random() % 2 == 0) word += "e" + std::to_string(static_cast<int>(random() % 40) - 20);
    words.push_back(word);
  }
  std::string text = std::to_string(words.size());
  for (const std::string& word : words) text += '\n' + word;
  const Array singles = parse_array(text, Format::raw, "f", ElementType::float32);
  const Array doubles = parse_array(text, Format::raw, "f");
  for (size_t i = 0; i < words.size(); ++i) {
    ASSERT_EQ(std::bit_cast<uint32_t>(singles.values<float>()[i]),
              std::bit_cast<uint32_t>(std::strtof(words[i].c_str(), nullptr)))
        << words[i];
    ASSERT_EQ(doubles.number(i), std::strtod(words[i].c_str(), nullptr)) << words[i];
  }
}

TEST(DataFileProperties, DamageGivesValuesOrANamedError) {
  std::mt19937 random(3);
  for (const Format format : {Format::raw, Format::csv, Format::tsv, Format::npy, Format::image}) {
    int parsed = 0;
    constexpr int kRounds = 1500;
    for (int round = 0; round < kRounds; ++round) {
      const auto type = static_cast<ElementType>(round % kElementTypeNames.size());
      const std::string bytes =
          fuzz::mutate(serialize(random_matrix(type, random), format), random);
      ASSERT_NO_THROW(parsed += fuzz::check_data_file(bytes, format, type) ? 1 : 0) << bytes;
    }
    EXPECT_GT(parsed, 0);
    EXPECT_LT(parsed, kRounds);
  }
}

}  // namespace
}  // namespace warpgrade::formats
