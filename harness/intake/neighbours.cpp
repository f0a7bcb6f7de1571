#include "intake/neighbours.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "intake/outline.h"
#include "source/libraries.h"

namespace warpgrade::intake {
namespace {

class Neighbours {
 public:
  Neighbours(Gatherer& gatherer, const fs::path& root, const Wanted& wanted)
      : gatherer_(gatherer), root_(root), wanted_(wanted) {
    for (const source::SourceFile& file : gatherer.gathered().files) known_.insert(file.name);
  }

  std::vector<std::string> gather() && {
    // The list grows as it is read.
    for (size_t i = 0; i < gatherer_.gathered().files.size(); ++i) {
      const fs::path folder = (root_ / gatherer_.gathered().files[i].name).parent_path();
      const Outline outline = outline_of(gatherer_.gathered().files[i].bytes);
      for (const std::string& written : outline.includes) follow_include(written, folder);
      for (const std::string& text : outline.strings) {
        if (role_of(text) == Role::kernels) add_if_allowed(folder / text);
      }
    }
    return std::move(unread_);
  }

 private:
  void follow_include(const std::string& written, const fs::path& beside) {
    if (!source::wb_header_for(written).empty() || fs::path(written).is_absolute()) return;
    std::vector<fs::path> folders{beside};
    for (const std::string& folder : wanted_.assignment.project.include_folders) {
      folders.push_back(root_ / folder);
    }
    folders.push_back(root_);
    for (const fs::path& folder : folders) {
      const fs::path file = as_windows_finds(folder, written);
      if (file.empty()) continue;
      if (!add_if_allowed(file)) unread_.push_back(written);
      return;
    }
  }

  /// In any case. Empty if there is no such file.
  static fs::path as_windows_finds(fs::path path, const std::string& written) {
    std::error_code ignored;
    for (const fs::path& part : fs::path(written)) {
      fs::path next = path / part;
      if (!fs::exists(next, ignored)) {
        for (const fs::directory_entry& entry : fs::directory_iterator(path, ignored)) {
          if (to_lower(entry.path().filename().string()) == to_lower(part.string())) next = entry;
        }
      }
      path = next;
    }
    return fs::is_regular_file(path, ignored) ? path : fs::path();
  }

  bool add_if_allowed(const fs::path& file) {
    std::error_code error;
    const fs::path name = file.lexically_normal().lexically_relative(root_);
    if (known_.contains(name) || !fs::is_regular_file(file, error)) return true;
    const fs::path real = fs::canonical(file).lexically_relative(fs::canonical(root_));
    // A submission must not reach for files elsewhere, such as another student's. One's own program
    // may, but hidden folders hold keys and no headers.
    const bool is_hidden = std::ranges::any_of(
        real, [](const fs::path& part) { return part != ".." && part.string().starts_with('.'); });
    const bool is_outside = *real.begin() == ".." || *name.begin() == "..";
    if (is_outside && (!wanted_.is_own_work || is_hidden)) return false;
    known_.insert(name);
    gatherer_.add_source(file, name);
    return true;
  }

  Gatherer& gatherer_;
  const fs::path& root_;
  const Wanted& wanted_;
  std::set<std::string> known_;
  std::vector<std::string> unread_;
};

}  // namespace

std::vector<std::string> gather_neighbours(Gatherer& gatherer, const fs::path& root,
                                           const Wanted& wanted) {
  return Neighbours(gatherer, root, wanted).gather();
}

}  // namespace warpgrade::intake
