#include "similarity/similarity.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "similarity/fingerprints.h"

namespace warpgrade::similarity {
namespace {

constexpr size_t kMostPairs = 1000;
constexpr size_t kMostPairsShown = 200;
/// What more programs than this have is an idiom. Leaving it out also bounds the work.
constexpr size_t kMostHolders = 200;

/// Students whose programs are the same but for names count as one, or a ring of copies would make
/// its own code look common.
struct Program {
  std::vector<uint64_t> hashes;  ///< sorted
  std::vector<size_t> students;
  double weight = 0;
};

struct Candidate {
  double similarity = 0;
  size_t first = 0;
  size_t second = 0;

  bool operator<(const Candidate& other) const {
    return std::tie(other.similarity, first, second) <
           std::tie(similarity, other.first, other.second);
  }
};

class Comparison {
 public:
  explicit Comparison(const model::Result& result) : students_(result.submissions) {
    for (const Fingerprint& print : fingerprints_of(result.starter, Density::all))
      given_.insert(print.hash);
    std::map<std::vector<uint64_t>, std::vector<size_t>> distinct;
    for (size_t i = 0; i < students_.size(); ++i) {
      std::vector<uint64_t> hashes = own_hashes(i);
      if (!hashes.empty()) distinct[std::move(hashes)].push_back(i);
    }
    for (const auto& [hashes, students] : distinct) {
      for (const uint64_t hash : hashes) holders_[hash].push_back(programs_.size());
      programs_.push_back({hashes, students});
    }
    for (Program& program : programs_) {
      for (const uint64_t hash : program.hashes) program.weight += weight_of(holders_.at(hash));
    }
  }

  std::vector<model::SimilarPair> ranked() {
    closest_.resize(students_.size());
    for (size_t program = 0; program < programs_.size(); ++program) compare_with_later(program);
    for (const Candidate& candidate : closest_) {
      if (candidate.similarity > 0) best_.insert(candidate);
    }
    std::vector<model::SimilarPair> pairs;
    for (const auto& [similarity, first, second] : best_) {
      const model::Submission& a = students_[first];
      const model::Submission& b = students_[second];
      pairs.push_back({a.id, b.id, std::round(similarity * 1000) / 1000,
                       std::ranges::equal(a.sources, b.sources, {}, &model::Source::text,
                                          &model::Source::text)});
      if (pairs.size() > kMostPairsShown) continue;
      pairs.back().in_first = passages(first, second);
      pairs.back().in_second = passages(second, first);
    }
    return pairs;
  }

 private:
  std::vector<uint64_t> own_hashes(size_t student) const {
    std::vector<uint64_t> hashes;
    for (const Fingerprint& print :
         fingerprints_of(students_[student].sources, Density::winnowed)) {
      if (!given_.contains(print.hash)) hashes.push_back(print.hash);
    }
    std::ranges::sort(hashes);
    hashes.erase(std::unique(hashes.begin(), hashes.end()), hashes.end());
    return hashes;
  }

  /// What only one has counts like what two have: the rarest that can be shared.
  double weight_of(const std::vector<size_t>& holders) const {
    if (holders.size() > kMostHolders) return 0;
    return std::log((programs_.size() + 2.0) / std::max<size_t>(holders.size(), 2));
  }

  void compare_with_later(size_t index) {
    const Program& program = programs_[index];
    std::vector<double> shared(programs_.size());
    for (const uint64_t hash : program.hashes) {
      const std::vector<size_t>& holders = holders_.at(hash);
      const double weight = weight_of(holders);
      if (weight == 0) continue;
      for (const size_t other : holders) shared[other] += weight;
    }
    offer(program, program, 1);
    for (size_t other = index + 1; other < programs_.size(); ++other) {
      if (shared[other] == 0) continue;
      // Between the share of the smaller program, which padding cannot lower, and of the larger.
      offer(program, programs_[other],
            shared[other] / std::sqrt(program.weight * programs_[other].weight));
    }
  }

  void offer(const Program& left, const Program& right, double similarity) {
    for (const size_t a : left.students) {
      for (const size_t b : right.students) {
        if ((&left == &right && a >= b) || are_one_group(a, b)) continue;
        const Candidate candidate{similarity, std::min(a, b), std::max(a, b)};
        for (const size_t student : {a, b})
          closest_[student] = std::min(closest_[student], candidate);
        if (best_.size() == kMostPairs && *best_.rbegin() < candidate) continue;
        best_.insert(candidate);
        if (best_.size() > kMostPairs) best_.erase(std::prev(best_.end()));
      }
    }
  }

  bool are_one_group(size_t a, size_t b) const {
    const std::optional<model::HandIn>& left = students_[a].hand_in;
    const std::optional<model::HandIn>& right = students_[b].hand_in;
    return left && right && !left->group.empty() && left->group == right->group;
  }

  /// The lines of one student that the other has too.
  std::vector<model::Passage> passages(size_t student, size_t other) const {
    const std::vector<uint64_t> theirs = own_hashes(other);
    std::set<std::pair<int, int>> lines;
    for (const auto& [hash, place] :
         fingerprints_of(students_[student].sources, Density::winnowed)) {
      if (!std::ranges::binary_search(theirs, hash)) continue;
      for (int line = place.first; line <= place.last; ++line) lines.emplace(place.source, line);
    }
    std::vector<model::Passage> joined;
    for (const auto& [source, line] : lines) {
      if (joined.empty() || joined.back().source != source || joined.back().last + 1 != line) {
        joined.push_back({source, line, line});
      }
      joined.back().last = line;
    }
    return joined;
  }

  const std::vector<model::Submission>& students_;
  std::unordered_set<uint64_t> given_;
  std::vector<Program> programs_;
  std::unordered_map<uint64_t, std::vector<size_t>> holders_;  ///< indexes of programs
  std::set<Candidate> best_;
  std::vector<Candidate> closest_;  ///< for each student
};

}  // namespace

std::vector<model::SimilarPair> similar_pairs(const model::Result& result) {
  if (result.submissions.size() < 2) return {};
  return Comparison(result).ranked();
}

}  // namespace warpgrade::similarity
