#include <gmock/gmock.h>

#include <random>
#include <set>
#include <thread>

#include "protocol_properties.h"

namespace warpgrade::vgpu::server {
namespace {

using testing::ElementsAre;

auto is_malformed(const std::string& reason) {
  return testing::Field(&Finding::message, testing::HasSubstr("malformed message: " + reason));
}

template <class Request>
std::vector<Finding> findings_after(const Request& request) {
  fuzz::ServedDevice device({});
  // A launch is answered before it is carried out.
  EXPECT_THROW((device.ask(request), device.ask(protocol::FreeBytes{})), LinkClosed);
  return device.finish().findings;
}

TEST(Protocol, AMalformedMessageEndsTheRunWithAFinding) {
  EXPECT_THAT(fuzz::check_raw_protocol("hello"), ElementsAre(is_malformed("it holds bytes")));
  EXPECT_THAT(fuzz::check_raw_protocol("M" + fuzz::bytes_of(UINT64_MAX)),
              ElementsAre(is_malformed("it is too long")));
  EXPECT_THAT(findings_after(protocol::AddFile{"../code.ptx"}),
              ElementsAre(is_malformed("it names no device code")));
  EXPECT_THAT(findings_after(protocol::Launch{{0, "add"}, {1, 1, 1}, {1, 1, 1}}),
              ElementsAre(is_malformed("its arguments do not fit")));
  EXPECT_THAT(findings_after(protocol::OpenToKernels{{4096, 8192}}),
              ElementsAre(is_malformed("it names memory that is not shared")));
}

TEST(Protocol, AProgramThatDiesInTheMiddleOfAMessageIsNotAccusedOfIt) {
  EXPECT_THAT(fuzz::check_raw_protocol("M" + fuzz::bytes_of(uint64_t{100})), testing::IsEmpty());
}

TEST(Protocol, AWaitingProgramRenewsItsMarkAndLeavesNoMoreThanOne) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()), 0);
  std::jthread program([&] {
    Link link(ends[0]);
    link.show_waits();
    EXPECT_EQ(link.read_frame(8), "done");
  });
  std::array<char, 8> marks{};
  for (int round = 0; round < 3; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    EXPECT_EQ(::read(ends[1], marks.data(), marks.size()), 1);
  }
  Link device(ends[1]);
  device.write_frame("done");
  device.flush();
  program.join();
  for (const int end : ends) ::close(end);
}

TEST(Protocol, NoRequestsMakeTheDeviceFail) {
  const char* asked = std::getenv("WARPGRADE_TRIALS");
  const long trials = asked == nullptr ? 200 : std::strtol(asked, nullptr, 10);
  std::set<Kind> kinds;
  for (long seed = 0; seed < trials; ++seed) {
    std::mt19937 random(seed);
    std::string choices(600, '\0');
    for (char& choice : choices) choice = static_cast<char>(random());
    ASSERT_NO_THROW({
      for (const Finding& finding : fuzz::check_protocol(choices)) kinds.insert(finding.kind);
    }) << "seed "
       << seed;
  }
  // So the requests do get past the first checks, and into kernels.
  EXPECT_THAT(kinds, testing::IsSupersetOf({Kind::crash, Kind::api_error, Kind::out_of_bounds,
                                            Kind::uninitialized_read, Kind::bad_launch}));
}

}  // namespace
}  // namespace warpgrade::vgpu::server
