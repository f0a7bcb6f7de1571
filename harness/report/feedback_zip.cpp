// feedback.zip: each student's own page, named for the platform's bulk upload.
//
// Moodle splits a name at '_', and takes the second part for the participant or group and the next
// two for a plugin. Canvas takes the first two parts that are numbers for the user and one of their
// files.

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "report/folder.h"
#include "report/format.h"
#include "report/html.h"

namespace warpgrade::report {
namespace {

class ZipWriter {
 public:
  ZipWriter() {
    // libarchive marks names as UTF-8 only if the thread's locale is.
    static const auto utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    locale_ = ::uselocale(utf8);
    archive_write_set_format_zip(zip_.get());
    archive_write_set_bytes_in_last_block(zip_.get(), 1);
    const auto append = [](archive*, void* bytes, const void* data, size_t size) -> la_ssize_t {
      static_cast<std::string*>(bytes)->append(static_cast<const char*>(data), size);
      return size;
    };
    check(archive_write_open(zip_.get(), &bytes_, nullptr, append, nullptr));
  }
  ~ZipWriter() { ::uselocale(locale_); }
  ZipWriter(const ZipWriter&) = delete;
  ZipWriter& operator=(const ZipWriter&) = delete;

  /// With no time, so that equal feedback gives an equal archive.
  void add(const std::string& name, std::string_view contents) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_size(entry.get(), std::ssize(contents));
    check(archive_write_header(zip_.get(), entry.get()));
    check(archive_write_data(zip_.get(), contents.data(), contents.size()));
  }

  std::string finish() {
    check(archive_write_close(zip_.get()));
    return std::move(bytes_);
  }

 private:
  void check(la_ssize_t status) const {
    if (status >= ARCHIVE_WARN) return;
    throw GraderFailure(
        fmt::format("cannot make feedback.zip: {}", archive_error_string(zip_.get())));
  }

  std::string bytes_;
  std::unique_ptr<archive, int (*)(archive*)> zip_{archive_write_new(), archive_write_free};
  locale_t locale_;
};

/// One part of a name, which neither platform takes for a number or a hidden file.
std::string as_name_part(const std::string& name) {
  constexpr size_t kLongestPart = 45;
  std::string part(trim(printable_line(name, kLongestPart)));
  std::ranges::replace_if(
      part, [](char c) { return std::string_view("_/\\:*?\"<>|").find(c) != std::string::npos; },
      ' ');
  const bool is_plain =
      part.find_first_not_of("0123456789") != std::string::npos && part.find_first_of(".~") != 0;
  return is_plain ? part : "student " + part;
}

/// Moodle reads a number as its download wrote it: a participant's, or in a group assignment the
/// group's. So a member's own number, from the worksheet, could be some other group's.
std::optional<model::Person> moodle_addressee(const model::Submission& submission,
                                              const model::HandIn& hand_in) {
  if (hand_in.platform == "Moodle") {
    if (submission.student_id.empty()) return std::nullopt;
    return model::Person{submission.name, "", submission.student_id};
  }
  if (hand_in.gradebook != "Moodle" || hand_in.may_be_in_group || hand_in.members.size() != 1)
    return std::nullopt;
  return hand_in.members.front();
}

std::string upload_name(const model::Submission& submission, const std::string& stem) {
  const model::HandIn hand_in = submission.hand_in.value_or(model::HandIn{});
  if (const std::optional<model::Person> person = moodle_addressee(submission, hand_in)) {
    return fmt::format("{}_{}_assignsubmission_file_feedback.html", as_name_part(person->name),
                       person->number);
  }
  if (hand_in.platform == "Canvas" && !hand_in.attachment.empty()) {
    // Anonymous grading has a code in place of the name and the number.
    const std::string who = submission.student_id.empty()
                                ? stem
                                : as_name_part(submission.name) + '_' + submission.student_id;
    return fmt::format("{}_{}_feedback.html", who, hand_in.attachment);
  }
  // A platform must not find a number in the name of a student whom it does not know.
  std::string plain = stem;
  if (!hand_in.platform.empty()) std::ranges::replace(plain, '_', ' ');
  return plain + ".html";
}

std::string feedback_zip(const model::Result& result) {
  ZipWriter zip;
  const std::vector<std::string> stems = file_stems(result);
  for (size_t i = 0; i < stems.size(); ++i) {
    const model::Submission& submission = result.submissions[i];
    zip.add(upload_name(submission, stems[i]), student_page(result, submission));
  }
  return zip.finish();
}

const Registration feedback_zip_registration({.file = "feedback.zip", .of_result = feedback_zip});

}  // namespace
}  // namespace warpgrade::report
