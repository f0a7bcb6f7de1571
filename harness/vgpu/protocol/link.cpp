#include "vgpu/protocol/link.h"

#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "channel/codec.h"

namespace warpgrade::vgpu {
namespace {

constexpr char kFrameMark = 'M';
constexpr char kWaitMark = '.';

/// A socket message with room for one descriptor.
struct Parcel {
  Parcel(char* bytes, size_t count) : part{bytes, count} {}
  Parcel(const Parcel&) = delete;
  Parcel& operator=(const Parcel&) = delete;

  iovec part;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr header{.msg_iov = &part,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = CMSG_LEN(sizeof(int))};
};

/// Returns when there is something to read. A loop of short waits adds up, so the first mark comes
/// soon. The device may read one away with its request, so it is renewed.
void wait_visibly(int socket) {
  constexpr long kLongestNanoseconds = 20'000'000;
  pollfd input{socket, POLLIN};
  for (timespec patience{.tv_nsec = 100'000}; ::ppoll(&input, 1, &patience, nullptr) == 0;) {
    int unread = 0;
    if (::ioctl(socket, SIOCOUTQ, &unread) == 0 && unread == 0)
      ::send(socket, &kWaitMark, 1, MSG_NOSIGNAL);
    patience.tv_nsec = std::min(2 * patience.tv_nsec, kLongestNanoseconds);
  }
}

}  // namespace

void Link::write_frame(std::string_view message) {
  const uint64_t length = message.size();
  write(&kFrameMark, 1);
  write(&length, sizeof length);
  write(message.data(), length);
}

void Link::write(const void* bytes, size_t count) {
  for (size_t done = 0; done < count;) {
    if (unsent_.size() == kBufferBytes) flush();
    const size_t part = std::min(count - done, kBufferBytes - unsent_.size());
    unsent_.append(static_cast<const char*>(bytes) + done, part);
    done += part;
  }
}

void Link::flush(int descriptor) {
  for (size_t done = 0; done < unsent_.size();) {
    Parcel parcel(&unsent_[done], unsent_.size() - done);
    if (descriptor >= 0 && done == 0) {
      cmsghdr* rights = CMSG_FIRSTHDR(&parcel.header);
      *rights = {CMSG_LEN(sizeof descriptor), SOL_SOCKET, SCM_RIGHTS};
      std::memcpy(CMSG_DATA(rights), &descriptor, sizeof descriptor);
    } else {
      parcel.header.msg_controllen = 0;
    }
    const ssize_t count = ::sendmsg(socket_, &parcel.header, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) throw LinkClosed{errno == EPIPE ? 0 : errno};
    done += std::max<ssize_t>(count, 0);
  }
  unsent_.clear();
}

void Link::receive() {
  while (true) {
    if (shows_waits_) wait_visibly(socket_);
    Parcel parcel(received_.data(), received_.size());
    const int flags = MSG_CMSG_CLOEXEC | (shows_waits_ ? MSG_DONTWAIT : 0);
    const ssize_t count = ::recvmsg(socket_, &parcel.header, flags);
    if (count > 0) {
      if (const cmsghdr* rights = CMSG_FIRSTHDR(&parcel.header)) {
        if (received_descriptor_ >= 0) ::close(received_descriptor_);
        std::memcpy(&received_descriptor_, CMSG_DATA(rights), sizeof(int));
      }
      unread_ = {received_.data(), static_cast<size_t>(count)};
      return;
    }
    if (count == 0 || errno == ECONNRESET) throw LinkClosed{};
    if (errno != EINTR && errno != EAGAIN) throw LinkClosed{errno};
  }
}

void Link::read(void* bytes, uint64_t count) {
  for (uint64_t done = 0; done < count;) {
    if (unread_.empty()) receive();
    const size_t part = std::min<uint64_t>(count - done, unread_.size());
    if (bytes != nullptr) std::memcpy(static_cast<char*>(bytes) + done, unread_.data(), part);
    unread_.remove_prefix(part);
    done += part;
  }
}

std::string Link::read_frame(size_t most_bytes) {
  char mark = kWaitMark;
  while (mark == kWaitMark) read(&mark, 1);
  if (mark != kFrameMark) throw channel::Damage{"it holds bytes that are not a message"};
  uint64_t length = 0;
  read(&length, sizeof length);
  if (length > most_bytes) throw channel::Damage{"it is too long"};
  std::string message(length, '\0');
  read(message.data(), length);
  return message;
}

bool Link::has_frame(int milliseconds) {
  for (pollfd input{socket_, POLLIN};; receive()) {
    while (unread_.starts_with(kWaitMark)) unread_.remove_prefix(1);
    if (!unread_.empty()) return true;
    if (::poll(&input, 1, milliseconds) <= 0) return false;
  }
}

int Link::take_descriptor() { return std::exchange(received_descriptor_, -1); }

}  // namespace warpgrade::vgpu
