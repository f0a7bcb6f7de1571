#include "cli/hand_ins.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/hash.h"
#include "base/text.h"
#include "cli/console.h"
#include "intake/documents.h"
#include "report/folder.h"
#include "store/output.h"

namespace warpgrade::cli {
namespace {

/// Writes a few at a time, since a class's documents need not fit in memory.
class DocumentWriter {
 public:
  explicit DocumentWriter(std::optional<std::string> out) : out_(std::move(out)) {}

  void add(const std::string& link, std::string bytes) {
    constexpr size_t kMostHeld = 64 << 20;
    if (!folder_) folder_.emplace(*out_);
    held_ += bytes.size();
    folder_->add(link, std::move(bytes));
    if (held_ > kMostHeld) flush();
  }

  void flush() {
    if (!folder_) return;
    const store::OutputFolder::Outcome outcome = folder_->commit();
    std::ranges::for_each(outcome.warnings, warn);
    std::ranges::for_each(outcome.failures, warn);
    folder_.reset();
    held_ = 0;
  }

 private:
  std::optional<std::string> out_;
  std::optional<store::OutputFolder> folder_;
  size_t held_ = 0;
};

/// Named by its contents too, so that an earlier result's link keeps its meaning.
std::string link_for(const std::string& student, const source::SourceFile& paper) {
  return fmt::format("documents/{}-{:.8}{}", student, Hasher().add(paper.bytes).hex(),
                     intake::extension_of(paper.name));
}

}  // namespace

void add_hand_ins(model::Result& result, const lab::Lab& lab, const intake::Roster& roster,
                  const std::optional<std::string>& out) {
  result.starter.clear();
  for (const source::SourceFile& file : lab.assignment.starter) {
    if (intake::role_of(file.name) > intake::Role::kernels) continue;
    result.starter.push_back({file.name, to_utf8(file.bytes)});
  }
  std::map<std::string, const intake::Student*> students;
  for (const intake::Student& student : roster.students()) students[student.id] = &student;
  const std::vector<std::string> stems = report::file_stems(result);
  DocumentWriter writer(out);
  for (size_t i = 0; i < stems.size(); ++i) {
    const intake::Student& student = *students.at(result.submissions[i].id);
    model::HandIn& hand_in = result.submissions[i].hand_in.emplace(student.hand_in);
    intake::Roster::Extras extras = roster.extras_of(student);
    if (hand_in.time.empty() && hand_in.platform.empty() && !extras.commit_time.empty()) {
      hand_in.time = extras.commit_time;
      hand_in.time_from = "the last commit";
    }
    for (source::SourceFile& paper : extras.papers) {
      const std::string link = out && !paper.bytes.empty() ? link_for(stems[i], paper) : "";
      hand_in.documents.push_back({std::string(intake::file_name(paper.name)), link});
      if (!link.empty()) writer.add(link, std::move(paper.bytes));
    }
  }
  writer.flush();
}

void copy_documents(const model::Result& result, const fs::path& from,
                    const std::optional<std::string>& out) {
  std::error_code ignored;
  if (!out || fs::equivalent(from, *out, ignored)) return;
  DocumentWriter writer(out);
  for (const model::Submission& submission : result.submissions) {
    if (!submission.hand_in) continue;
    for (const model::Document& document : submission.hand_in->documents) {
      const fs::path link = document.link;
      if (link.parent_path() == "documents" && intake::is_paper(document.link) &&
          fs::is_regular_file(from / link, ignored)) {
        writer.add(document.link, read_file(from / link));
      }
    }
  }
  writer.flush();
}

}  // namespace warpgrade::cli
