#include "compile/lab_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "source/mend.h"

namespace warpgrade::compile {
namespace {

using FileNames = std::vector<std::string>;

const source::SourceFile* original_of(const std::string& name, const Request& request) {
  const std::vector<source::SourceFile>& given = request.project.given_files;
  const auto found = std::ranges::find(given, name, &source::SourceFile::name);
  return found == given.end() ? nullptr : &*found;
}

FileNames changed_given_files(const Request& request) {
  FileNames names;
  for (const source::SourceFile& file : request.files) {
    const source::SourceFile* original = original_of(file.name, request);
    if (original != nullptr &&
        source::plain_source(original->bytes) != source::plain_source(file.bytes)) {
      names.push_back(file.name);
    }
  }
  return names;
}

bool is_included_by_supplied(const std::string& name, const Sources& sources) {
  for (size_t index = 0; index < sources.files().size(); ++index) {
    if (sources.files()[index].supplied &&
        std::ranges::count(sources.reached_from(index), name, &File::name) > 0) {
      return true;
    }
  }
  return false;
}

Restored restore(Request request, const FileNames& names) {
  for (source::SourceFile& file : request.files) {
    if (std::ranges::count(names, file.name) > 0) file = *original_of(file.name, request);
  }
  return {std::move(request),
          fmt::format("The lab's files do not build with the copy of {} that was handed in, so the "
                      "starter's was used.",
                      fmt::join(names, " and "))};
}

}  // namespace

bool is_labs_error(const Diagnostic& error, const Request& request, const Sources& sources) {
  const File* faulty = sources.line_at(error.finding.place).file;
  if (error.stage == Diagnostic::Stage::linking || faulty == nullptr || !faulty->supplied) {
    return false;
  }
  const auto is_students_work = [&](const File* file) {
    return !file->supplied && original_of(file->name, request) == nullptr;
  };
  // A header that the lab asks for may be missing.
  const auto lacks_include = [&](const Include& include) {
    return !include.file && faulty->tokens[include.token].line == error.finding.place.line;
  };
  return std::ranges::none_of(faulty->includes, lacks_include) &&
         std::ranges::none_of(sources.units({}), [&](const Unit& unit) {
           const std::vector<const File*> files = sources.reached_from(unit.file);
           return std::ranges::count(files, faulty) > 0 &&
                  std::ranges::any_of(files, is_students_work);
         });
}

Finding as_labs_fault(Finding error, const Request& request) {
  const FileNames changed = changed_given_files(request);
  error.kind = Kind::unsupported;
  error.message = "the lab's own file does not compile: " + error.message;
  error.hint = changed.empty()
                   ? "Mend the lab, and check it with grade verify."
                   : fmt::format("The work may be from another version of the starter: compare {}.",
                                 fmt::join(changed, ", "));
  return error;
}

std::vector<Restored> with_given_files_restored(const Request& request, const Sources& sources) {
  constexpr size_t kMostTriedAlone = 4;
  const FileNames changed = changed_given_files(request);
  FileNames included;
  std::ranges::copy_if(changed, std::back_inserter(included), [&](const std::string& name) {
    return is_included_by_supplied(name, sources);
  });
  std::vector<Restored> choices;
  for (size_t i = 0; i < std::min(included.size(), kMostTriedAlone); ++i) {
    choices.push_back(restore(request, {included[i]}));
  }
  if (included.size() > 1) choices.push_back(restore(request, included));
  if (changed != included) choices.push_back(restore(request, changed));
  return choices;
}

}  // namespace warpgrade::compile
