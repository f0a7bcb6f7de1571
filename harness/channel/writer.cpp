#include "channel/writer.h"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "channel/codec.h"

namespace warpgrade::channel {
namespace {

/// A frame, less the `bytes_to_follow` that end it.
std::string frame(wire::Tag tag, const auto& record, size_t bytes_to_follow = 0) {
  Encoder payload;
  payload(record);
  Encoder length;
  length(payload.bytes().size() + bytes_to_follow);
  return std::string{wire::kMark, static_cast<char>(tag)} + length.bytes() + payload.bytes();
}

int channel_descriptor() {
  static const int descriptor = [] {
    const char* value = std::getenv(kChannelVariable);
    return value == nullptr || *value == '\0' ? -1
                                              : static_cast<int>(std::strtol(value, nullptr, 10));
  }();
  return descriptor;
}

void write_to_channel(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(channel_descriptor(), bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (errno == EAGAIN) {
      pollfd writable{channel_descriptor(), POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return;
    }
  }
}

void send_frame(std::string_view head, std::string_view rest = {}) {
  if (!is_open()) return;
  // Several libraries hold a copy of this code, and standard error's lock is one that all share.
  ::flockfile(stderr);
  write_to_channel(head);
  write_to_channel(rest);
  ::funlockfile(stderr);
}

}  // namespace

bool is_open() { return channel_descriptor() >= 0; }

std::string encode(const Answer& answer) {
  return frame(wire::Tag::answer, static_cast<const AnswerInfo&>(answer), answer.bytes.size()) +
         answer.bytes;
}
std::string encode(const LogLine& line) { return frame(wire::Tag::log, line); }
std::string encode(const Timer& timer) { return frame(wire::Tag::timer, timer); }
std::string encode(const Finding& finding) { return frame(wire::Tag::finding, finding); }
std::string encode(const Profile& profile) { return frame(wire::Tag::profile, profile); }
std::string encode(const NamedRecord& record) { return frame(wire::Tag::named, record); }

void send(const AnswerInfo& answer, std::string_view bytes) {
  send_frame(frame(wire::Tag::answer, answer, bytes.size()), bytes);
}
void send(const LogLine& line) { send_frame(encode(line)); }
void send(const Timer& timer) { send_frame(encode(timer)); }
void send(const Finding& finding) { send_frame(encode(finding)); }
void send(const Moment& moment) { send_frame(frame(wire::Tag::moment, moment)); }
void send(const Profile& profile) { send_frame(encode(profile)); }
void send(const NamedRecord& record) { send_frame(encode(record)); }

}  // namespace warpgrade::channel
