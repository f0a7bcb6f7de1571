#include "intake/choose.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "intake/notebook.h"
#include "intake/platform_names.h"
#include "intake/source_set.h"

namespace warpgrade::intake {
namespace {

using Group = SourceSet::Group;

/// Candidates multiply the work, and so many are ambiguous whatever they hold.
constexpr size_t kMostCandidates = 100;

struct Candidate {
  size_t program = 0;
  Group files;
  std::vector<size_t> rivals;  ///< files that each define something that the program needs
};

std::vector<std::string> folder_keys(std::string_view path) {
  std::vector<std::string> keys;
  for (const std::string_view part : split(folder_of(path), '/')) {
    std::string key;
    for (const std::string& word : name_words(part)) key += word;
    keys.push_back(key);
  }
  return keys;
}

bool in_build_folder(std::string_view path) {
  return std::ranges::any_of(folder_keys(path), [](const std::string& key) {
    return key == "build" || key == "debug" || key == "release" || key.starts_with("cmakebuild");
  });
}

/// Whether a folder of the path is named like this lab, or like another one: "lab3" beside "lab7".
bool in_lab_folder(std::string_view path, const Wanted& wanted, bool this_lab) {
  for (const std::string& lab : wanted.lab_names) {
    const std::string own = folder_keys(lab + "/").front();
    const size_t letters = own.find_last_not_of("0123456789") + 1;
    for (const std::string& key : folder_keys(path)) {
      const bool sibling = letters < own.size() && key.size() > letters && key != own &&
                           key.starts_with(own.substr(0, letters)) &&
                           key.find_first_not_of("0123456789", letters) == std::string::npos;
      if (this_lab ? key == own : sibling) return true;
    }
  }
  return false;
}

std::vector<source::SourceFile> own_files(const Gathered& gathered, const Wanted& wanted) {
  std::vector<source::SourceFile> files = gathered.files;
  std::erase_if(files, [&](const source::SourceFile& file) {
    return source::is_wb_library_file(file) ||
           std::ranges::any_of(wanted.supplied_names, [&](const std::string& supplied) {
             return to_lower(supplied) == to_lower(without_counter(file_name(file.name)));
           });
  });
  return files;
}

/// "kernel.cu.txt" was "kernel.cu" until an editor saved it.
std::string as_source_name(const std::string& name) {
  if (role_of(name) == Role::source) return name;
  const std::string stem = join_path(folder_of(name), stem_of(name));
  return role_of(stem) == Role::source ? stem : stem + ".cu";
}

/// The platform whose names give these files to several people, if any does.
Platform platform_of_many(const Gathered& gathered) {
  std::string first;
  for (const source::SourceFile& file : gathered.files) {
    for (const std::string_view part : split(file.name, '/')) {
      const std::optional<PlatformName> name = parse_platform_name(part);
      if (!name) continue;
      if (first.empty()) first = name->person;
      if (first != name->person) return name->platform;
      break;
    }
  }
  return Platform::none;
}

class Chooser {
 public:
  Chooser(const Gathered& gathered, const Wanted& wanted)
      : gathered_(gathered), wanted_(wanted), set_(own_files(gathered, wanted)) {
    for (size_t i = 0; i < set_.size(); ++i) {
      if (role_of(name(i)) != Role::source) continue;
      for (const size_t included : set_.with_includes(i)) {
        if (included != i) included_.insert(included);
      }
    }
    for (size_t i = 0; i < set_.size(); ++i) {
      if (role_of(name(i)) == Role::source && !included_.contains(i)) units_.push_back(i);
    }
  }

  Submission choose(const std::vector<std::string>& named) {
    std::vector<Candidate> candidates = find_candidates();
    if (candidates.size() > kMostCandidates) return ambiguous(programs_of(candidates));
    narrow(candidates);
    if (candidates.size() > 1) return ambiguous(programs_of(candidates));
    if (candidates.empty()) return units_.empty() ? no_source() : without_entry();

    Candidate& chosen = candidates.front();
    if (chosen.rivals.empty()) chosen.rivals = set_.rivals_within(chosen.files);
    if (!chosen.rivals.empty()) return ambiguous(chosen.rivals);
    for (const size_t unit : units_) {
      if (std::ranges::count(named, name(unit)) > 0 && !is_standalone(unit)) {
        chosen.files.merge(set_.with_includes(unit));
      }
    }
    return assemble(chosen.files, chosen.program);
  }

 private:
  const std::string& name(size_t index) const { return set_.file(index).name; }

  bool defines(const Group& group, const std::string& function) const {
    return std::ranges::any_of(
        group, [&](size_t index) { return set_.outline(index).defined.contains(function); });
  }

  bool defines_entry(size_t index) const {
    return wanted_.entry.empty() || defines(set_.with_includes(index), wanted_.entry);
  }

  bool is_standalone(size_t unit) const {
    return defines(set_.with_includes(unit), "main") ||
           (!wanted_.entry.empty() && defines_entry(unit));
  }

  std::vector<Candidate> find_candidates() const {
    std::vector<Candidate> candidates;
    // Source under another extension counts only where no source file has the entry.
    for (const Role role : {Role::source, Role::text, Role::header}) {
      for (size_t i = 0; i < set_.size(); ++i) {
        if (role_of(name(i)) != role || included_.contains(i) || !defines_entry(i)) continue;
        candidates.push_back({i, set_.with_includes(i)});
        if (candidates.size() <= kMostCandidates) link(candidates.back());
      }
      if (!candidates.empty()) break;
    }
    return candidates;
  }

  /// Adds the units that define what the candidate only declares, until none is left to add.
  void link(Candidate& candidate) const {
    for (size_t before = 0; before != candidate.files.size();) {
      before = candidate.files.size();
      for (const auto& [signature, providers] : providers_for(candidate.files)) {
        if (std::ranges::any_of(providers, [&](size_t i) { return candidate.files.contains(i); })) {
          continue;
        }
        std::vector<Candidate> choices;
        for (const size_t i : set_.nearest(providers, candidate.program)) {
          choices.push_back({i, set_.with_includes(i)});
        }
        drop_copies(choices);
        drop_if(choices, [&](const Candidate& choice) { return is_starter(choice); });
        if (choices.size() > 1) candidate.rivals = programs_of(choices);
        candidate.files.merge(choices.front().files);
      }
    }
  }

  std::map<std::string, std::vector<size_t>> providers_for(const Group& group) const {
    std::set<std::string> needed;
    std::set<std::string> header_stems;
    for (const size_t index : group) {
      for (const std::string& declared : set_.outline(index).declared) {
        if (!defines(group, declared)) needed.insert(declared);
      }
      if (role_of(name(index)) == Role::header) header_stems.emplace(stem_of(name(index)));
    }
    std::map<std::string, std::vector<size_t>> providers;
    for (const size_t unit : units_) {
      if (group.contains(unit) || is_standalone(unit)) continue;
      const std::vector<Export>& exports = set_.outline(unit).exports;
      for (const Export& symbol : exports) {
        if (needed.contains(symbol.name)) providers[symbol.signature].push_back(unit);
      }
      // Macros, operators and syntax errors hide definitions, but "x.cu" goes with "x.h".
      const std::string stem(stem_of(without_counter(file_name(name(unit)))));
      if (header_stems.contains(stem) && !clashes(unit, group)) {
        providers["~" + std::string(file_name(name(unit)))].push_back(unit);
      }
    }
    return providers;
  }

  bool clashes(size_t unit, const Group& group) const {
    return std::ranges::any_of(group, [&](size_t index) {
      return std::ranges::find_first_of(set_.outline(unit).exports, set_.outline(index).exports, {},
                                        &Export::signature,
                                        &Export::signature) != set_.outline(unit).exports.end();
    });
  }

  bool is_starter(const Candidate& candidate) const {
    std::set<std::string> starters;
    for (const std::string& text : wanted_.starters) starters.insert(SourceSet::fingerprint(text));
    return std::ranges::includes(starters, set_.fingerprint(candidate.files));
  }

  void narrow(std::vector<Candidate>& candidates) const {
    const auto in_folder_of = [&](bool this_lab) {
      return [this, this_lab](const Candidate& candidate) {
        return in_lab_folder(name(candidate.program), wanted_, this_lab);
      };
    };
    if (std::ranges::any_of(candidates, in_folder_of(true))) {
      drop_if(candidates, in_folder_of(false));
    }
    drop_if(candidates, [&](const Candidate& candidate) { return is_starter(candidate); });
    drop_if(candidates, [&](const Candidate& candidate) {
      return std::ranges::none_of(candidate.files,
                                  [&](size_t index) { return set_.outline(index).uses_device; });
    });
    drop_if(candidates, [&](const Candidate& c) { return in_build_folder(name(c.program)); });
    drop_copies(candidates);
  }

  /// Unless that would leave none.
  static void drop_if(std::vector<Candidate>& candidates,
                      const std::function<bool(const Candidate&)>& unlikely) {
    if (candidates.size() < 2 || std::ranges::all_of(candidates, unlikely)) return;
    std::erase_if(candidates, unlikely);
  }

  void drop_copies(std::vector<Candidate>& candidates) const {
    if (candidates.size() < 2) return;
    std::ranges::stable_sort(candidates, {},
                             [&](const Candidate& c) { return name(c.program).size(); });
    std::set<std::set<std::string>> seen;
    std::erase_if(candidates, [&](const Candidate& candidate) {
      Group files = candidate.files;
      add_kernels(files, candidate.program);
      return !seen.insert(set_.fingerprint(files)).second;
    });
  }

  /// OpenCL programs read their kernels at run time: the files that they name, or else any.
  void add_kernels(Group& group, size_t program) const {
    std::set<std::string> mentioned;
    for (const size_t index : group) {
      for (const std::string& text : set_.outline(index).strings) {
        mentioned.insert(to_lower(text.substr(text.find_last_of("/\\") + 1)));
      }
    }
    std::map<std::string, std::vector<size_t>> named;
    std::vector<size_t> others;
    for (size_t i = 0; i < set_.size(); ++i) {
      const Role role = role_of(name(i));
      const std::string own = to_lower(file_name(name(i)));
      if ((role == Role::kernels || role == Role::text) && mentioned.contains(own)) {
        named[own].push_back(i);
      } else if (role == Role::kernels) {
        others.push_back(i);
      }
    }
    if (named.empty()) named[""] = others;
    for (const auto& [own, choices] : named) {
      for (const size_t i : set_.nearest(choices, program)) group.merge(set_.with_includes(i));
    }
  }

  static std::vector<size_t> programs_of(const std::vector<Candidate>& candidates) {
    std::vector<size_t> programs(candidates.size());
    std::ranges::transform(candidates, programs.begin(), &Candidate::program);
    return programs;
  }

  std::string list(const std::vector<size_t>& indexes) const {
    std::vector<std::string> names(indexes.size());
    std::ranges::transform(indexes, names.begin(), [&](size_t index) { return name(index); });
    std::ranges::sort(names);
    return list_names(names);
  }

  Submission ambiguous(const std::vector<size_t>& programs) const {
    if (const Platform platform = platform_of_many(gathered_); platform != Platform::none) {
      return {.problem = Problem::ambiguous,
              .explanation = fmt::format("this is a {} download of several students' work: give "
                                         "it to --class on its own",
                                         name_of(platform))};
    }
    return {.problem = Problem::ambiguous,
            .explanation = list(programs) + " could each be the program: keep one and grade again"};
  }

  Submission no_source() const {
    std::vector<std::string> sent = gathered_.others;
    for (const source::SourceFile& file : gathered_.files) sent.push_back(file.name);
    if (sent.empty()) sent = gathered_.archives;
    return {.problem = Problem::no_source,
            .explanation = "no source file was handed in" +
                           (sent.empty() ? "" : ", only " + list_names(sent))};
  }

  /// The compiler can say best what is missing.
  Submission without_entry() const {
    Group all;
    for (const size_t unit : units_) all.merge(set_.with_includes(unit));
    Submission submission = assemble(all, units_.front());
    submission.program.clear();
    return submission;
  }

  Submission assemble(Group group, size_t program) const {
    add_kernels(group, program);
    Submission submission{.program = as_source_name(name(program))};
    for (const size_t index : group) {
      const std::string& used = index == program ? submission.program : set_.included_as(index);
      if (std::ranges::count(submission.files, used, &source::SourceFile::name) > 0) {
        return {.problem = Problem::ambiguous,
                .explanation = fmt::format("two files are named {}: keep one", used)};
      }
      submission.files.push_back({used, set_.file(index).bytes});
      if (used != name(index)) {
        submission.notes.push_back(fmt::format("{} was taken as {}", name(index), file_name(used)));
      }
    }
    std::ranges::sort(submission.files, {}, &source::SourceFile::name);
    std::vector<size_t> unused = units_;
    std::erase_if(unused, [&](size_t unit) { return group.contains(unit); });
    if (!unused.empty()) {
      submission.notes.push_back(
          fmt::format("graded {} and left out {}", name(program), list(unused)));
    }
    return submission;
  }

  const Gathered& gathered_;
  const Wanted& wanted_;
  SourceSet set_;
  Group included_;
  std::vector<size_t> units_;  ///< source files that no other includes
};

/// Whoever sent their code within a document did send it, so they never get the zero for no source.
Submission choose_from_documents(const Gathered& gathered, const Wanted& wanted) {
  Gathered opened{.files = gathered.files};
  std::vector<std::string> names;
  for (const source::SourceFile& document : gathered.documents) {
    names.push_back(document.name);
    std::ranges::move(notebook_sources(document), std::back_inserter(opened.files));
  }
  Submission submission = Chooser(opened, wanted).choose({});
  if (submission.problem == Problem::no_source) {
    return {.problem = Problem::refused,
            .explanation = fmt::format("the only code is within {}: save it as a source file and "
                                       "grade again",
                                       list_names(names))};
  }
  if (!submission.program.empty()) {
    submission.notes.push_back(
        fmt::format("the source was taken from the cells of {}", folder_of(submission.program)));
  }
  return submission;
}

}  // namespace

Submission choose_program(const Gathered& gathered, const Wanted& wanted,
                          const std::vector<std::string>& named) {
  Submission submission = Chooser(gathered, wanted).choose(named);
  if (submission.problem != Problem::no_source || gathered.documents.empty()) return submission;
  return choose_from_documents(gathered, wanted);
}

std::string remove_shared_folder(Submission& submission) {
  if (submission.files.empty()) return {};
  std::string shared(folder_of(submission.files.front().name));
  for (const source::SourceFile& file : submission.files) {
    while (!shared.empty() && !file.name.starts_with(shared + '/')) {
      shared.resize(folder_of(shared).size());
    }
  }
  if (shared.empty()) return shared;
  for (source::SourceFile& file : submission.files) file.name.erase(0, shared.size() + 1);
  submission.program.erase(0, shared.size() + 1);
  return shared;
}

}  // namespace warpgrade::intake
