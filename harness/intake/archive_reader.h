#pragma once

#include <clocale>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/files.h"
#include "intake/names.h"

struct archive;

namespace warpgrade::intake {

/// Something that was handed in cannot be read, or must not be. The message names it.
class Refusal : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ArchiveEntry {
  enum class Type { file, folder, link, special };
  Type type = Type::file;
  CleanPath name;
  std::string stored_name;  ///< as the archive has it, for messages
  std::string target;       ///< of a link
  bool too_long = false;    ///< its name is then only the start of the path
  uint64_t size = 0;        ///< as declared, which may be false
};

/// Reads zip, tar, 7z and rar archives, and single compressed files. It writes nothing by itself,
/// so no name in an archive decides where bytes go. Use it on one thread only.
class ArchiveReader {
 public:
  /// `shown` names the archive in a Refusal, which every method throws for damaged data.
  ArchiveReader(const fs::path& file, std::string shown);

  std::optional<ArchiveEntry> next();

  /// These take the current entry's data. They stop, and give false or nothing, past `limit` bytes.
  std::optional<std::string> read(uint64_t limit);
  bool save(const fs::path& file, uint64_t limit);

 private:
  /// libarchive converts names to the thread's locale, and drops those that it cannot.
  class Utf8Locale {
   public:
    Utf8Locale();
    ~Utf8Locale();
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;

   private:
    locale_t previous_;
  };

  bool stream(uint64_t limit, const std::function<void(std::string_view)>& take);
  [[noreturn]] void fail() const;

  Utf8Locale locale_;
  std::string shown_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace warpgrade::intake
