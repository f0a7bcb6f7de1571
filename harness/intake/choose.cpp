#include "intake/choose.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "intake/documents.h"
#include "intake/given_files.h"
#include "intake/listed_sources.h"
#include "intake/platform_names.h"
#include "intake/source_set.h"
#include "source/functions.h"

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

/// Adds the spare files that `files` or the lab's include, whatever their extension.
void add_included_spares(std::vector<source::SourceFile>& files, const Gathered& gathered,
                         const Wanted& wanted) {
  std::multimap<std::string, const Spare*> spares;
  for (const Spare& spare : gathered.spares) {
    if (std::ranges::count(files, spare.name, &source::SourceFile::name) > 0) continue;
    spares.emplace(SourceSet::loose_name(spare.name), &spare);
  }
  const auto add_includes_of = [&](const std::string& bytes) {
    if (spares.empty()) return;
    const Outline outline = outline_of(bytes);
    for (const std::string& written : outline.includes) {
      // <vector> is not the program that was built from vector.cu.
      if (extension_of(written).empty()) continue;
      while (const auto found = spares.extract(SourceSet::loose_name(written))) {
        const Spare& spare = *found.mapped();
        files.push_back({spare.name, spare.path.empty() ? spare.bytes : read_file(spare.path)});
      }
    }
  };
  for (const source::SourceFile& file : wanted.assignment.supplied) add_includes_of(file.bytes);
  // The list grows as it is read.
  for (size_t i = 0; i < files.size(); ++i) add_includes_of(files[i].bytes);
}

std::vector<source::SourceFile> own_files(const Gathered& gathered, const Wanted& wanted) {
  std::vector<source::SourceFile> files = gathered.files;
  std::erase_if(files, source::is_wb_library_file);
  add_included_spares(files, gathered, wanted);
  restore_folders(files, wanted);
  std::erase_if(files,
                [&](const source::SourceFile& file) { return is_supplied(wanted, file.name); });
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
      : gathered_(gathered), wanted_(wanted), set_(own_files(gathered, wanted), wanted.assignment) {
    for (const std::string& function : wanted.assignment.functions) {
      for (size_t i = 0; i < set_.size() && entry_ == "main"; ++i) {
        if (defines({i}, function)) entry_ = function;
      }
    }
    if (entry_ == "main" && is_behind_driver()) entry_ = wanted.assignment.functions.front();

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
      if (std::ranges::count(named, name(unit)) > 0 && may_join(unit, chosen.files)) {
        chosen.files.merge(set_.with_includes(unit));
      }
    }
    return assemble(chosen.files, chosen.program);
  }

 private:
  const std::string& name(size_t index) const { return set_.file(index).name; }

  bool is_behind_driver() const { return !wanted_.assignment.functions.empty(); }

  bool defines(const Group& group, const std::string& function) const {
    return std::ranges::any_of(group, [&](size_t index) {
      return std::ranges::any_of(set_.outline(index).functions, [&](const std::string& found) {
        return source::is_named(found, function);
      });
    });
  }

  bool defines_entry(size_t index) const { return defines(set_.with_includes(index), entry_); }

  /// Not if it is another program. Behind a driver, each of the functions may have its own file,
  /// and the student's own main in it is set aside.
  bool may_join(size_t unit, const Group& group) const {
    const Group own = set_.with_includes(unit);
    if (!defines(own, "main") && !defines(own, entry_)) return true;
    return !clashes(unit, group) &&
           std::ranges::any_of(wanted_.assignment.functions,
                               [&](const std::string& function) { return defines(own, function); });
  }

  std::vector<Candidate> find_candidates() const {
    std::vector<Candidate> candidates;
    // Source under another extension counts only where no source file has the entry.
    for (const Role role : {Role::source, Role::text, Role::header}) {
      for (size_t i = 0; i < set_.size(); ++i) {
        if (role_of(name(i)) != role || included_.contains(i) || !defines_entry(i)) continue;
        candidates.push_back({i, set_.with_includes(i)});
        candidates.back().files.merge(set_.needed_by_supplied(i));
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
        prefer_handed_in(choices);
        if (choices.size() > 1) candidate.rivals = programs_of(choices);
        candidate.files.merge(choices.front().files);
      }
    }
  }

  std::map<std::string, std::vector<size_t>> providers_for(const Group& group) const {
    std::multimap<std::string, Symbol> needed;
    std::set<std::string> header_stems;
    for (const size_t index : group) {
      for (const Symbol& symbol : set_.outline(index).declared) needed.emplace(symbol.name, symbol);
      if (role_of(name(index)) == Role::header) header_stems.emplace(stem_of(name(index)));
    }
    const auto find_need = [&](const Symbol& symbol) {
      const auto [first, last] = needed.equal_range(symbol.name);
      const auto found =
          std::find_if(first, last, [&](const auto& need) { return need.second.may_be(symbol); });
      return found == last ? needed.end() : found;
    };
    for (const size_t index : group) {
      for (const Symbol& symbol : set_.outline(index).defined) {
        for (auto met = find_need(symbol); met != needed.end(); met = find_need(symbol))
          needed.erase(met);
      }
    }
    std::map<std::string, std::vector<size_t>> providers;
    for (const size_t unit : units_) {
      if (group.contains(unit) || !may_join(unit, group)) continue;
      for (const Symbol& symbol : set_.outline(unit).exports) {
        if (find_need(symbol) != needed.end()) providers[symbol.signature].push_back(unit);
      }
      for (const std::string& function : wanted_.assignment.functions) {
        if (defines(set_.with_includes(unit), function) && !defines(group, function)) {
          providers[function].push_back(unit);
        }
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
    return std::ranges::any_of(set_.outline(unit).exports, [&](const Symbol& own) {
      return own.name != "main" && std::ranges::any_of(group, [&](size_t index) {
               return std::ranges::count(set_.outline(index).exports, own.signature,
                                         &Symbol::signature) > 0;
             });
    });
  }

  bool is_starter(const Candidate& candidate) const {
    std::set<std::string> starters;
    for (const source::SourceFile& file : wanted_.assignment.starter) {
      starters.insert(SourceSet::fingerprint(file.bytes));
    }
    return std::ranges::includes(starters, set_.fingerprint(candidate.files));
  }

  /// Keeps the candidates that have the most of the files that the lab asks for.
  void prefer_handed_in(std::vector<Candidate>& candidates) const {
    const auto count_asked_for = [&](const Candidate& candidate) {
      return std::ranges::count_if(wanted_.assignment.hand_in, [&](const std::string& asked) {
        return std::ranges::any_of(candidate.files, [&](size_t index) {
          const std::string path =
              join_path(folder_of(name(index)), SourceSet::loose_name(name(index)));
          return source::ends_with_path(path, asked) || source::ends_with_path(name(index), asked);
        });
      });
    };
    ptrdiff_t most = 0;
    for (const Candidate& candidate : candidates) most = std::max(most, count_asked_for(candidate));
    drop_if(candidates, [&](const Candidate& other) { return count_asked_for(other) < most; });
  }

  void narrow(std::vector<Candidate>& candidates) const {
    const auto in_folder_of = [&](bool this_lab) {
      return [this, this_lab](const Candidate& candidate) {
        return in_lab_folder(name(candidate.program), wanted_.lab_names, this_lab);
      };
    };
    if (std::ranges::any_of(candidates, in_folder_of(true))) {
      drop_if(candidates, in_folder_of(false));
    }
    drop_if(candidates, [&](const Candidate& candidate) { return is_starter(candidate); });
    drop_if(candidates, [&](const Candidate& candidate) {
      return std::ranges::none_of(candidate.files, [&](size_t index) {
        return index < set_.size() && set_.outline(index).uses_device;
      });
    });
    drop_if(candidates, [&](const Candidate& c) { return in_build_folder(name(c.program)); });
    prefer_handed_in(candidates);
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

  Submission ambiguous(const std::vector<size_t>& programs) const {
    if (const Platform platform = platform_of_many(gathered_); platform != Platform::none) {
      return {.problem = Problem::ambiguous,
              .explanation = fmt::format("this is a {} download of several students' work: give "
                                         "it to --class on its own",
                                         name_of(platform))};
    }
    return {
        .problem = Problem::ambiguous,
        .explanation = set_.list(programs) + " could each be the program: " +
                       (wanted_.is_own_work ? "name the one to run" : "keep one and grade again")};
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
    Group all = set_.needed_by_supplied(units_.front());
    for (const size_t unit : units_) all.merge(set_.with_includes(unit));
    Submission submission = assemble(all, units_.front());
    submission.program.clear();
    return submission;
  }

  /// The folder that all of the student's files lie in, or the one above if includes name it.
  std::string root_of(const Group& group) const {
    std::set<std::string> mentioned;
    std::string_view root = folder_of(name(*group.begin()));
    for (const size_t index : group) {
      while (index < set_.size() && !root.empty() &&
             !name(index).starts_with(std::string(root) + '/')) {
        root = folder_of(root);
      }
      for (const std::string& written : set_.outline(index).includes) {
        for (const auto part : split(folder_of(written), '/')) mentioned.insert(to_lower(part));
      }
    }
    while (!root.empty() && mentioned.contains(to_lower(file_name(root)))) root = folder_of(root);
    return std::string(root);
  }

  Submission assemble(Group group, size_t program) const {
    add_kernels(group, program);
    Submission submission{.project = wanted_.assignment.project,
                          .program = as_source_name(name(program))};
    submission.project.root = root_of(group);
    for (const size_t index : group) {
      if (index >= set_.size()) continue;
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
          fmt::format("graded {} and left out {}", name(program), set_.list(unused)));
    }
    return submission;
  }

  const Gathered& gathered_;
  const Wanted& wanted_;
  SourceSet set_;
  std::string entry_ = "main";  ///< marks a file as the program
  Group included_;
  std::vector<size_t> units_;  ///< source files that no other includes
};

Submission choose_own_files(const Gathered& gathered, const Wanted& wanted,
                            const std::vector<std::string>& named) {
  if (!wanted.assignment.sources.empty()) {
    Submission listed = take_listed_sources(own_files(gathered, wanted), wanted);
    if (!listed.files.empty() || listed.problem != Problem::none) return listed;
  }
  Submission submission = Chooser(gathered, wanted).choose(named);
  if (submission.problem != Problem::no_source) return submission;
  return choose_from_documents(gathered, wanted).value_or(submission);
}

}  // namespace

Submission choose_program(const Gathered& gathered, const Wanted& wanted,
                          const std::vector<std::string>& named) {
  Submission submission = choose_own_files(gathered, wanted, named);
  add_given_files(submission, wanted);
  return submission;
}

std::string remove_shared_folder(Submission& submission) {
  if (submission.files.empty()) return {};
  std::string shared = submission.project.root;
  for (const source::SourceFile& file : submission.files) {
    while (!shared.empty() && !file.name.starts_with(shared + '/')) {
      shared.resize(folder_of(shared).size());
    }
  }
  if (shared.empty()) return shared;
  for (auto* files : {&submission.files, &submission.project.given_files}) {
    for (source::SourceFile& file : *files) file.name.erase(0, shared.size() + 1);
  }
  submission.program.erase(0, shared.size() + 1);
  submission.project.root.erase(0, shared.size() + 1);
  return shared;
}

}  // namespace warpgrade::intake
