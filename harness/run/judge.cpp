#include "run/judge.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/installation.h"
#include "base/text.h"
#include "run/build_id.h"
#include "run/declarations.h"
#include "run/evidence_store.h"
#include "run/observer.h"
#include "score/score.h"

namespace warpgrade::run {
namespace {

/// What makes two gradings of a lab ask the same of their submissions.
Hasher& add_task(Hasher& hasher, const lab::Lab& lab, const Options& options) {
  hasher.add(lab::fingerprint(lab)).add(name_of(options.backend));
  hasher.add(options.secret_seed ? options.secret_seed->fingerprint() : "");
  for (const std::string& name : options.cases) hasher.add(name);
  return hasher;
}

/// All of a key but the submission.
std::string setting_key(const lab::Lab& lab, const Options& options,
                        const backend::Backend& backend, const lab::Plan& plan) {
  Hasher hasher;
  add_task(hasher, lab, options).add(version()).add(build_id());
  backend.add_identity(hasher.add(plan.measures_speed ? "timed" : ""));
  return hasher.add(options.sandbox ? sandbox::name_of(sandbox::default_mechanism()) : "").hex();
}

}  // namespace

intake::Wanted wanted_by(const lab::Lab& lab) {
  intake::Wanted wanted{.assignment = lab.assignment, .lab_names = lab.aliases};
  wanted.lab_names.insert(wanted.lab_names.begin(), lab.name);
  return wanted;
}

struct Judge::State {
  State(const lab::Lab& given_lab, Options given_options)
      : lab(given_lab),
        options(std::move(given_options)),
        backend(backend::choose(lab.language, options.backend)),
        plan(make_plan(lab, options, backend)),
        wanted(wanted_by(lab)),
        key(setting_key(lab, options, backend, plan)),
        observer(lab, options, backend, plan) {}

  lab::Lab lab;
  Options options;
  const backend::Backend& backend;
  lab::Plan plan;
  intake::Wanted wanted;
  std::string key;
  Observer observer;
};

Judge::Judge(const lab::Lab& lab, Options options)
    : state_(std::make_shared<const State>(lab, std::move(options))) {
  for (const fs::path& path : {lab.folder, lab.datasets, lab.expected}) {
    if (!path.empty()) sandbox::hide(path);
  }
}

const lab::Lab& Judge::lab() const { return state_->lab; }
const Options& Judge::options() const { return state_->options; }
const intake::Wanted& Judge::wanted() const { return state_->wanted; }

std::string Judge::key(const intake::Submission& submission) const {
  Hasher hasher;
  hasher.add(state_->key)
      .add(submission.explanation)
      .add(submission.doubt)
      .add(source::fingerprint(submission.project));
  hasher.add(fmt::format("{} {}", static_cast<int>(submission.problem), submission.notes.size()));
  for (const std::string& note : submission.notes) hasher.add(note);
  for (const source::SourceFile& file : submission.files) hasher.add(file.name).add(file.bytes);
  return hasher.hex();
}

model::Evidence Judge::observe(const intake::Submission& submission) const {
  model::Evidence evidence{.notes = submission.notes};
  for (const source::SourceFile& file : submission.files) {
    evidence.sources.push_back({file.name, to_utf8(file.bytes)});
  }
  const std::string explanation =
      submission.explanation.empty() ? "no source file was found" : submission.explanation;
  if (submission.problem == intake::Problem::no_source) {
    evidence.build_findings.push_back({.kind = Kind::compile_error,
                                       .message = explanation,
                                       .hint = "Hand in the source files of your program."});
  } else if (submission.problem != intake::Problem::none) {
    evidence.failure = explanation;
  } else {
    try {
      state_->observer.observe(submission, evidence);
      locate_declarations(evidence);
      if (!evidence.built && !submission.doubt.empty() && !evidence.build_findings.empty()) {
        const Finding& first = evidence.build_findings.front();
        evidence.failure =
            fmt::format("{} (line {}: {})", submission.doubt, first.place.line, first.message);
      }
    } catch (const UsageError&) {
      throw;
    } catch (const std::exception& error) {
      evidence.failure = error.what();
    }
  }
  return evidence;
}

model::Submission Judge::score(const model::Evidence& evidence,
                               const std::string& rerun_prefix) const {
  return score::score_evidence(state_->lab, state_->plan, evidence, rerun_prefix);
}

model::Evidence Judge::observe_cached(const intake::Submission& submission) const {
  EvidenceStore store({cache_dir("evidence")}, state_->options.use_cache);
  return store.find_or_observe(key(submission), [&] { return observe(submission); }).evidence;
}

model::Result Judge::empty_result() const {
  const lab::Lab& lab = state_->lab;
  Hasher digest;
  add_task(digest, lab, state_->options).add(lab.spec);
  return {.lab = lab.name,
          .title = lab.title,
          .lab_digest = digest.hex(),
          .backend = std::string(name_of(state_->options.backend)),
          .device = state_->backend.device(),
          .grader = std::string(version()),
          .manual = lab.manual,
          .deadline = lab.deadline};
}

}  // namespace warpgrade::run
