#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "intake/roster.h"

namespace warpgrade::intake {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Names = std::vector<std::string>;

struct Item {
  std::string path;
  std::string bytes;
  bool is_link = false;  ///< to `bytes`
};
using Items = std::vector<Item>;

/// A different CUDA program for each number.
inline std::string program(int number = 0) {
  return "__global__ void k() {}\nint main() { k<<<1, 1>>>(); return " + std::to_string(number) +
         "; }\n";
}

/// Names are stored byte for byte, with no UTF-8 flag.
inline std::string packed(const Items& items, const char* extension = "x.zip") {
  const TempDir folder;
  const fs::path file = folder.path() / "packed";
  archive* writer = archive_write_new();
  archive_write_set_format_filter_by_ext(writer, extension);
  archive_write_set_bytes_in_last_block(writer, 1);
  archive_write_open_filename(writer, file.c_str());
  for (const Item& item : items) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, item.path.c_str());
    archive_entry_set_filetype(entry, item.is_link ? AE_IFLNK : AE_IFREG);
    archive_entry_set_perm(entry, 0644);
    archive_entry_set_size(entry, item.is_link ? 0 : std::ssize(item.bytes));
    if (item.is_link) archive_entry_set_symlink(entry, item.bytes.c_str());
    archive_write_header(writer, entry);
    if (!item.is_link) archive_write_data(writer, item.bytes.data(), item.bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return read_file(file);
}

inline Names names_in(const Submission& submission) {
  Names names;
  for (const source::SourceFile& file : submission.files) names.push_back(file.name);
  return names;
}

class IntakeTest : public ::testing::Test {
 protected:
  /// A new folder that holds the items.
  fs::path folder_with(const Items& items) {
    fs::path folder = temp_.path() / std::to_string(++folders_);
    fs::create_directories(folder);
    for (const Item& item : items) {
      fs::create_directories((folder / item.path).parent_path());
      if (item.is_link) {
        fs::create_symlink(item.bytes, folder / item.path);
      } else {
        write_file(folder / item.path, item.bytes);
      }
    }
    return folder;
  }

  fs::path zip_with(const Items& items) {
    return folder_with({{"download.zip", packed(items)}}) / "download.zip";
  }

  Submission read(const Items& items) {
    return read_submission({folder_with(items)}, wanted_, limits_);
  }

  Wanted wanted_{.lab_names = {"histogram", "lab7"}};
  Limits limits_;

 private:
  TempDir temp_;
  int folders_ = 0;
};

}  // namespace warpgrade::intake
