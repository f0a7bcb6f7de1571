#pragma once

// Collects what may be source from one student's files, folders and archives, within the limits.

#include <string>
#include <vector>

#include "intake/archive_reader.h"
#include "intake/submission.h"

namespace warpgrade::intake {

/// A larger file without a source extension is data.
inline constexpr uint64_t kMostTextBytes = 256 << 10;

/// For all of one student's documents.
inline constexpr uint64_t kMostDocumentBytes = 64 << 20;

/// A file of no known kind, which is read only if a source file includes it.
struct Spare {
  std::string name;
  fs::path path;      ///< empty if it came from an archive...
  std::string bytes;  ///< ...with these contents
};

struct Gathered {
  /// An archive's name counts as a folder in these paths.
  std::vector<source::SourceFile> files;
  std::vector<source::SourceFile> documents;  ///< reports, and others that show code
  std::vector<std::string> others;            ///< the names of everything else but debris
  std::vector<std::string> oversized;         ///< reports that were too large to read
  std::vector<std::string> archives;
  std::vector<Spare> spares;
};

/// Its methods throw Refusal.
class Gatherer {
 public:
  explicit Gatherer(const Limits& limits) : limits_(limits) {}

  /// Adds a file, folder or archive under `name`, which may be empty. `path` itself may be a link,
  /// but no link within it is followed out of it.
  void add(const fs::path& path, const std::string& name);

  /// Adds a file as source, whatever its name says.
  void add_source(const fs::path& path, const std::string& name);

  const Gathered& gathered() const { return gathered_; }

 private:
  void add_folder(const fs::path& folder, const std::string& name, const fs::path& top);
  void add_link(const fs::path& link, const std::string& name, const fs::path& top);
  void add_file(const fs::path& file, const std::string& name);
  void add_archive(const fs::path& file, const std::string& name, int depth);
  void add_entry(ArchiveReader& reader, const ArchiveEntry& entry, const std::string& name,
                 int depth);
  void keep(const std::string& name, std::string bytes);
  void keep_document(const std::string& name, std::optional<std::string> bytes);
  void keep_spare(const std::string& name, std::string bytes);
  void count_entry();
  void count_unpacked(uint64_t bytes, const std::string& name);

  Limits limits_;
  Gathered gathered_;
  uint64_t entries_ = 0;
  uint64_t unpacked_bytes_ = 0;
  uint64_t source_bytes_ = 0;
  uint64_t document_bytes_ = 0;
  uint64_t spare_bytes_ = 0;
};

std::string past_source_limit(std::string_view name, const Limits& limits);
std::string past_unpacked_limit(std::string_view name, const Limits& limits);
std::string leaves_its_folder(const ArchiveEntry& entry);
std::string too_long_a_path(const ArchiveEntry& entry);

}  // namespace warpgrade::intake
