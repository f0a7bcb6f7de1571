#include <gmock/gmock.h>

#include <cstring>

#include "served_device.h"

namespace warpgrade::vgpu::server {
namespace {

using Cells = std::array<int, 4>;
using testing::ElementsAre;

constexpr Cells kInput{5, 6, 7, 8};
constexpr uint64_t kArray = 0x1000;
constexpr uint64_t kOtherArray = 0x2000;

class SmallProgram {
 public:
  explicit SmallProgram(Spoiling spoiling = Spoiling::none) : device_({.spoiling = spoiling}) {}

  uint64_t allocate() { return device_.ask(protocol::Allocate{sizeof(Cells)}).value; }

  uint64_t upload(const Cells& cells, uint64_t from = 0x9000) {
    const uint64_t buffer = allocate();
    device_.ask(protocol::Copy{{buffer}, {from}, {sizeof cells}, 1}, fuzz::bytes_of(cells));
    return buffer;
  }

  uint64_t add(uint64_t to, uint64_t from, int amount, uint32_t threads = 4) {
    device_.ask(protocol::Launch{.kernel = {0, "add"},
                                 .grid = {1, 1, 1},
                                 .block = {threads, 1, 1},
                                 .arguments = fuzz::bytes_of(to, from, amount)});
    return to;
  }

  Cells fetch(uint64_t buffer, uint64_t to = kArray) {
    Cells cells{};
    unset = device_.ask(protocol::Copy{{to}, {buffer}, {sizeof cells}, 2}).unset;
    device_.link().read(cells.data(), sizeof cells);
    return cells;
  }

  Profile hand_in(const Cells& cells, uint64_t from = kArray) {
    device_.ask(protocol::HandIn{{from, from + sizeof cells}}, fuzz::bytes_of(cells));
    return device_.finish().profile;
  }

  uint64_t bytes_from_kernels(const Cells& cells, uint64_t from = kArray) {
    return hand_in(cells, from).transfers.answer_bytes_from_kernels;
  }

  std::vector<protocol::UnsetBytes> unset;

 private:
  fuzz::ServedDevice device_;
};

std::vector<bool> feeding(const Profile& profile) {
  std::vector<bool> feeds;
  feeds.reserve(profile.launches.size());
  for (const LaunchProfile& launch : profile.launches) feeds.push_back(launch.feeds_answer);
  return feeds;
}

TEST(Provenance, CountsWhatAKernelComputedWhereverTheHostPutsIt) {
  SmallProgram program;
  const Cells result = program.fetch(program.add(program.allocate(), program.upload(kInput), 1));
  EXPECT_THAT(result, ElementsAre(6, 7, 8, 9));
  EXPECT_EQ(program.bytes_from_kernels(result, kOtherArray), 16);
}

TEST(Provenance, BytesThatTheHostChangedAreItsOwn) {
  SmallProgram program;
  Cells result = program.fetch(program.add(program.allocate(), program.upload(kInput), 1));
  ++result[3];
  EXPECT_EQ(program.bytes_from_kernels(result), 15);
}

TEST(Provenance, AKernelThatRepeatsTheHostsBufferComputesNothing) {
  for (const bool in_place : {false, true}) {
    SmallProgram program(Spoiling::scramble);
    const uint64_t given = program.upload(kInput);
    const uint64_t once = program.add(in_place ? given : program.allocate(), given, 0);
    EXPECT_EQ(program.fetch(program.add(program.allocate(), once, 0)), kInput);
    EXPECT_EQ(program.bytes_from_kernels(kInput), 0);
  }
}

TEST(Provenance, AKernelThatRepeatsAComputedBufferKeepsItComputed) {
  SmallProgram program;
  const uint64_t computed = program.add(program.allocate(), program.upload(kInput), 1);
  const Cells result = program.fetch(program.add(program.allocate(), computed, 0));
  EXPECT_EQ(program.bytes_from_kernels(result), 16);
}

TEST(Provenance, SpoilingChangesComputedCellsAndNoOthers) {
  SmallProgram scrambled(Spoiling::scramble);
  const uint64_t cells = scrambled.upload(kInput);
  EXPECT_THAT(scrambled.fetch(scrambled.add(cells, cells, 1, 2)),
              ElementsAre(testing::Ne(6), testing::Ne(7), 7, 8));

  SmallProgram erased(Spoiling::erase);
  const uint64_t others = erased.upload(kInput);
  EXPECT_THAT(erased.fetch(erased.add(others, others, 1, 2)), ElementsAre(0, 0, 7, 8));
}

TEST(Provenance, OnlyLaunchesThatLeadToTheAnswerFeedIt) {
  SmallProgram program;
  const uint64_t input = program.upload(kInput);
  const uint64_t output = program.allocate();
  program.fetch(program.add(output, input, 9), kOtherArray);
  const uint64_t halfway = program.add(program.allocate(), input, 1);
  const Cells result = program.fetch(program.add(output, halfway, 1));
  EXPECT_THAT(feeding(program.hand_in(result)), ElementsAre(false, true, true));
}

TEST(Provenance, AResultThatPassesThroughTheHostStillFeedsTheAnswer) {
  SmallProgram program;
  const Cells halfway =
      program.fetch(program.add(program.allocate(), program.upload(kInput), 1), kOtherArray);
  const Cells result =
      program.fetch(program.add(program.allocate(), program.upload(halfway, kOtherArray), 1));
  EXPECT_THAT(feeding(program.hand_in(result)), ElementsAre(true, true));
}

TEST(Provenance, ACopyNamesTheCellsThatNothingSet) {
  SmallProgram program;
  program.fetch(program.add(program.allocate(), program.upload(kInput), 1, 3));
  EXPECT_THAT(program.unset.at(0).runs, ElementsAre(Range{kArray + 12, kArray + 16}));
}

}  // namespace
}  // namespace warpgrade::vgpu::server
