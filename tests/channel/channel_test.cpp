#include <gtest/gtest.h>

#include "fuzz/channel_properties.h"
#include "fuzz/mutate.h"

namespace warpgrade::channel {
namespace {

Answer byte_answer(std::string bytes, uint64_t length) {
  return {{.type = formats::ElementType::uint8, .shape = {length}}, std::move(bytes)};
}

TEST(Channel, CarriesEveryRecordUnchanged) {
  const std::string bytes = fuzz::sample_transcript();
  const Transcript read = read_transcript(bytes);
  EXPECT_EQ(read.damage, "");
  EXPECT_EQ(encode(read.logs.at(0)) + encode(read.timers.at(0)) + encode(read.findings.at(0)) +
                encode(read.answer.value()) + encode(read.profile.value()) +
                encode(read.records.at(0)),
            bytes);
  EXPECT_EQ(read.findings[0].thread->thread[0], 2U);
  EXPECT_EQ(read.profile->kernels.at(0).lines.at(0).counters.global_loads, 7U);
}

TEST(Channel, KeepsWhatCameBeforeACut) {
  const std::string first = encode(LogLine{"TRACE", "kept"});
  const std::string second = encode(byte_answer("abc", 3));
  for (size_t length = 1; length < second.size(); ++length) {
    const Transcript read = read_transcript(first + second.substr(0, length));
    EXPECT_EQ(read.logs.size(), 1U);
    EXPECT_FALSE(read.answer);
    EXPECT_EQ(read.damage, "a record is cut short");
  }
}

TEST(Channel, OnlyTheFirstAnswerCounts) {
  const Transcript read =
      read_transcript(encode(byte_answer("a", 1)) + encode(byte_answer("b", 1)));
  EXPECT_EQ(read.answer->bytes, "a");
  EXPECT_EQ(read.answers_sent, 2U);
}

TEST(Channel, RefusesAnAnswerThatDoesNotFitItsShape) {
  EXPECT_EQ(read_transcript(encode(byte_answer("abc", 4))).damage,
            "an answer does not fit its shape");
  for (const std::vector<uint64_t>& shape :
       {std::vector<uint64_t>{1ULL << 32, 1ULL << 32}, {0, 1ULL << 63}, {}}) {
    EXPECT_FALSE(read_transcript(encode(Answer{{.shape = shape}, ""})).answer);
  }
}

TEST(Channel, ALaterFindingBringsTheFinalCount) {
  Finding race{.kind = Kind::global_race, .place = {"a.cu", 4}};
  std::string bytes = encode(race) + encode(Finding{.kind = Kind::leak});
  race.count = 900;
  const Transcript read = read_transcript(bytes + encode(race));
  ASSERT_EQ(read.findings.size(), 2U);
  EXPECT_EQ(read.findings[0], race);
}

TEST(Channel, FloodsAreCutWithoutLosingErrorsOrTheAnswer) {
  std::string bytes = encode(LogLine{"INFO", std::string(2 * kMaxTextBytes, 'x')});
  for (int line = 1; line <= 2000; ++line) {
    bytes +=
        encode(LogLine{}) + encode(Finding{.severity = Severity::warning, .place = {"a.cu", line}});
  }
  const Transcript read = read_transcript(bytes + encode(Finding{}) + encode(byte_answer("a", 1)));
  EXPECT_EQ(read.logs.size(), kMaxLogLines);
  EXPECT_EQ(read.logs[0].text.size(), kMaxTextBytes);
  EXPECT_EQ(read.findings.back().severity, Severity::error);
  EXPECT_GT(read.records_dropped, 2000U);
  EXPECT_TRUE(read.answer);
}

TEST(ChannelProperties, DamagedBytesGiveAUsableTranscript) {
  std::mt19937 random(1);
  const std::string sample = fuzz::sample_transcript();
  for (int round = 0; round < 5000; ++round) {
    ASSERT_NO_THROW(fuzz::check_channel(fuzz::mutate(sample, random))) << "round " << round;
  }
}

}  // namespace
}  // namespace warpgrade::channel
