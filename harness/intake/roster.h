#pragma once

// A class, from a folder or a course platform's download. Listing it is quick: a student's files
// are read only when asked for, so that memory does not grow with the class.

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "intake/listing.h"
#include "intake/submission.h"

namespace warpgrade::intake {

class Download;
class Gatherer;

class Roster {
 public:
  /// `excluded` is the folder that reports go to. Throws UsageError if `path` is neither a folder
  /// nor an archive that can be read, or holds no student.
  Roster(const fs::path& path, Wanted wanted, const fs::path& excluded = {},
         const Limits& limits = {});

  /// Everyone, exactly once.
  const std::vector<Student>& students() const { return listing_.students; }
  Platform platform() const { return listing_.platform; }

  /// What the instructor should know, such as files that are nobody's.
  std::vector<std::string> notes() const;

  /// May be called from many threads. Throws GraderFailure if the machine fails.
  Submission read(const Student& student) const;

  struct Extras {
    std::vector<source::SourceFile> papers;  ///< with no bytes, if too large to keep
    std::string commit_time;                 ///< of the program, if it came in a git clone
  };

  /// What a student handed in that does not bear on running their program.
  Extras extras_of(const Student& student) const;

 private:
  std::optional<Listing> class_within(const Listing& outer, bool packed, int depth);
  bool looks_like_class(const Listing& listing, bool packed) const;
  fs::path unpack(const fs::path& archive);
  Gatherer gather(const Student& student) const;
  std::optional<std::string> refusal_within(const fs::path& path) const;

  Wanted wanted_;
  fs::path excluded_;
  Limits limits_;
  std::vector<std::shared_ptr<const Download>> downloads_;
  Listing listing_;
};

}  // namespace warpgrade::intake
