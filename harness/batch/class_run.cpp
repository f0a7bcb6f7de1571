#include "batch/class_run.h"

#include <atomic>
#include <utility>

#include "base/error.h"
#include "base/parallel.h"
#include "batch/progress.h"
#include "batch/shards.h"
#include "batch/shorten.h"
#include "lab/lab.h"

namespace warpgrade::batch {
namespace {

run::EvidenceStore::Found evidence_of(const intake::Student& student, const run::Judge& judge,
                                      const intake::Roster& roster, run::EvidenceStore& store) {
  try {
    intake::Submission submission = roster.read(student);
    if (submission.problem != intake::Problem::none) return {judge.observe(submission)};
    // Evidence is shared by all who sent the same files, so it must not hold one student's notes.
    const std::vector<std::string> notes = std::exchange(submission.notes, {});
    run::EvidenceStore::Found found =
        store.find_or_observe(judge.key(submission), [&] { return judge.observe(submission); });
    found.evidence.notes.insert(found.evidence.notes.begin(), notes.begin(), notes.end());
    return found;
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& failure) {
    return {{.failure = failure.what()}};
  }
}

}  // namespace

void identify(model::Submission& submission, const intake::Student& student) {
  submission.id = student.id;
  submission.name = student.name;
  submission.email = student.email;
  submission.student_id = student.student_id;
}

ClassRun run_class(const run::Judge& judge, const intake::Roster& roster, run::EvidenceStore& store,
                   int jobs, const std::optional<model::Shard>& shard) {
  const std::vector<const intake::Student*> students =
      students_of(shard.value_or(model::Shard{}), roster.students());
  model::Result result = judge.empty_result();
  result.shard = shard;
  if (shard) result.shard->class_digest = class_digest(roster.students());
  result.submissions.resize(students.size());

  // With no path, this command grades the source in the student's own folder.
  const std::string rerun_prefix = "grade " + judge.lab().name;
  std::atomic<size_t> reused = 0;
  Progress progress(students.size(), "submissions");
  parallel_for(students.size(), jobs, [&](size_t index) {
    const run::EvidenceStore::Found found = evidence_of(*students[index], judge, roster, store);
    result.submissions[index] = judge.score(found.evidence, rerun_prefix);
    shorten_sources(result.submissions[index]);
    identify(result.submissions[index], *students[index]);
    if (found.reused) ++reused;
    progress.advance(found.reused);
  });
  return {std::move(result), reused};
}

}  // namespace warpgrade::batch
