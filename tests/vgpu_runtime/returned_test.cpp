#include "vgpu/client/returned.h"

#include <gtest/gtest.h>

#include <array>
#include <cstring>

namespace warpgrade::vgpu::host {
namespace {

class ReturnedTest : public testing::Test {
 protected:
  /// Sets the device's bytes below `set`, and copies `count` of them to the host.
  void bring_back(size_t set, size_t count = 16) {
    std::memset(buffer_.bytes, 9, set);
    std::memset(buffer_.state, kByteSet, set);
    std::memcpy(host_.data(), buffer_.bytes, count);
    returned_.add(range_of(host_, count), buffer_, 0, true, {"a.cu", 1});
  }

  static Range range_of(const std::array<char, 16>& array, size_t count = 16) {
    return {address_of(array.data()), address_of(array.data()) + count};
  }
  uint64_t hand_in(size_t count = 16) {
    return returned_.trace_answer(range_of(host_, count), {}, log_);
  }

  Memory memory_;
  Buffer& buffer_ = *memory_.allocate(BufferKind::device, 16, {});
  alignas(8) std::array<char, 16> host_{};
  ReturnedData returned_;
  FindingLog log_;
};

TEST_F(ReturnedTest, UnsetBytesOutsideTheAnswerAreHarmless) {
  bring_back(12);
  EXPECT_EQ(hand_in(12), 12);
  EXPECT_TRUE(log_.findings().empty());
  hand_in();
  EXPECT_EQ(log_.findings().size(), 1);
}

TEST_F(ReturnedTest, ALaterCopyReplacesAnEarlierOne) {
  bring_back(0);
  bring_back(16);
  EXPECT_EQ(hand_in(), 16);
  EXPECT_TRUE(log_.findings().empty());
}

TEST_F(ReturnedTest, BytesThatTheHostChangedAreItsOwn) {
  bring_back(15);
  host_[15] = 1;
  EXPECT_EQ(hand_in(), 15);
  EXPECT_TRUE(log_.findings().empty());
}

TEST_F(ReturnedTest, AResultMovedToAnotherArrayStillComesFromKernels) {
  bring_back(16);
  const std::array<char, 16> moved = host_;
  EXPECT_EQ(returned_.trace_answer(range_of(moved), {}, log_), 16);
}

}  // namespace
}  // namespace warpgrade::vgpu::host
