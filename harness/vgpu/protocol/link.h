#pragma once

// One end of the socket between a student's program and its device process.
//
// A message is a frame: the byte 'M', a length and that many bytes. Data in bulk follows its
// message unframed, so that neither side has to hold a second copy of it.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpgrade::vgpu {

inline constexpr const char* kLinkVariable = "WARPGRADE_LINK";

/// The other side has gone, or `error` says what else is wrong with the socket.
struct LinkClosed {
  int error = 0;
};

/// Calls throw LinkClosed, and channel::Damage for bytes that are no frame.
class Link {
 public:
  explicit Link(int socket) : socket_(socket) {}

  /// Makes each wait show in the socket as an unread byte, which is how the sandbox tells a
  /// program that waits for its device from one that is idle.
  void show_waits() { shows_waits_ = true; }

  void write_frame(std::string_view message);
  void write(const void* bytes, size_t count);
  /// Sends what was written, and with it a copy of `descriptor` unless that is negative.
  void flush(int descriptor = -1);

  std::string read_frame(size_t most_bytes);
  /// With null, the bytes are dropped.
  void read(void* bytes, uint64_t count);
  /// Waits up to this long for the start of a frame.
  bool has_frame(int milliseconds);
  /// The descriptor that came with the latest frame, which is now the caller's to close.
  int take_descriptor();

 private:
  static constexpr size_t kBufferBytes = 128 << 10;

  void receive();

  int socket_;
  int received_descriptor_ = -1;
  bool shows_waits_ = false;
  std::string unsent_;
  std::vector<char> received_ = std::vector<char>(kBufferBytes);
  std::string_view unread_;
};

}  // namespace warpgrade::vgpu
