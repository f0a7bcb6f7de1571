#pragma once

#include <dirent.h>
#include <unistd.h>

#include <memory>
#include <string_view>
#include <utility>

namespace warpgrade::sandbox {

/// Owns a file descriptor; false if it holds none.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  void close() {
    if (number_ >= 0) ::close(release());
  }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Calls `visit(folder, name)` for each entry but "." and "..", until it returns false.
template <class Visit>
bool for_each_entry(Descriptor folder, Visit visit) {
  const auto close_listing = [](DIR* listing) { ::closedir(listing); };
  const std::unique_ptr<DIR, decltype(close_listing)> listing(folder ? ::fdopendir(folder.get())
                                                                     : nullptr);
  if (!listing) return true;
  const int number = folder.release();
  while (const dirent* entry = ::readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != ".." && !visit(number, entry->d_name)) return false;
  }
  return true;
}

}  // namespace warpgrade::sandbox
