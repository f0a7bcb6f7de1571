// Parameters: rows, k, labels; features from 0 to top, within noise of their label's centre; and
// ties, which asks for a data set on which each tie rule changes a prediction.

#include <kit/generator.h>

#include <algorithm>
#include <array>

namespace {

constexpr size_t kFeatures = 20;
constexpr size_t kFolds = 5;
constexpr size_t kMostLabels = 10;

struct Row {
  int id = 0;
  std::array<int, kFeatures> features{};
  int label = 0;
};

using Rows = std::vector<Row>;

/// The statement's rules, or their opposites.
struct TieRules {
  bool lower_position = true;
  bool smaller_label = true;
};

Rows make_rows(kit::Generator& gen) {
  const int64_t top = gen.integer("top");
  const int64_t noise = gen.integer("noise");
  std::vector<std::array<int64_t, kFeatures>> centres(gen.integer("labels"));
  for (auto& centre : centres) {
    for (int64_t& value : centre) value = gen.random.between(0, top);
  }
  Rows rows(gen.integer("rows"));
  int id = 0;
  for (Row& row : rows) {
    row.id = ++id;
    row.label = static_cast<int>(gen.random.below(centres.size()));
    for (size_t i = 0; i < kFeatures; ++i) {
      const int64_t value = centres[row.label][i] + gen.random.between(-noise, noise);
      row.features[i] = static_cast<int>(std::clamp<int64_t>(value, 0, top));
    }
  }
  return rows;
}

Rows shuffled(Rows rows, uint32_t state) {
  for (size_t i = rows.size() - 1; i >= 1; --i) {
    state = state * 1664525U + 1013904223U;
    std::swap(rows[i], rows[(state >> 8) % (i + 1)]);
  }
  return rows;
}

size_t fold_start(size_t fold, size_t count) { return fold * count / kFolds; }

int classify(const Rows& rows, size_t row, size_t fold, size_t k, TieRules rules) {
  struct Neighbour {
    int64_t distance;
    int64_t rank;
    int label;
    auto operator<=>(const Neighbour&) const = default;
  };
  std::vector<Neighbour> neighbours;
  for (size_t other = 0; other < rows.size(); ++other) {
    if (other >= fold_start(fold, rows.size()) && other < fold_start(fold + 1, rows.size()))
      continue;
    int64_t distance = 0;
    for (size_t i = 0; i < kFeatures; ++i) {
      const int64_t difference = rows[row].features[i] - rows[other].features[i];
      distance += difference * difference;
    }
    const auto position = static_cast<int64_t>(other);
    neighbours.push_back(
        {distance, rules.lower_position ? position : -position, rows[other].label});
  }
  std::partial_sort(neighbours.begin(), neighbours.begin() + k, neighbours.end());
  std::array<int, kMostLabels> votes{};
  for (size_t i = 0; i < k; ++i) ++votes[neighbours[i].label];
  int winner = 0;
  for (int label = 1; label < static_cast<int>(kMostLabels); ++label) {
    if (votes[label] > votes[winner] || (votes[label] == votes[winner] && !rules.smaller_label)) {
      winner = label;
    }
  }
  return winner;
}

std::vector<int> predict(const Rows& rows, size_t k, TieRules rules = {}) {
  std::vector<int> predictions;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    while (predictions.size() < fold_start(fold + 1, rows.size())) {
      predictions.push_back(classify(rows, predictions.size(), fold, k, rules));
    }
  }
  return predictions;
}

bool both_tie_rules_matter(const Rows& rows, size_t k) {
  const std::vector<int> right = predict(rows, k);
  return predict(rows, k, {.lower_position = false}) != right &&
         predict(rows, k, {.smaller_label = false}) != right;
}

std::string accuracy_text(const Rows& rows, const std::vector<int>& predictions) {
  std::string text;
  for (size_t fold = 0; fold < kFolds; ++fold) {
    const size_t first = fold_start(fold, rows.size());
    const size_t end = fold_start(fold + 1, rows.size());
    int right = 0;
    for (size_t row = first; row < end; ++row) right += predictions[row] == rows[row].label ? 1 : 0;
    text += std::to_string(right) + "/" + std::to_string(end - first) + "\n";
  }
  return text;
}

std::vector<int> table_of(const Rows& rows) {
  std::vector<int> cells;
  for (const Row& row : rows) {
    cells.push_back(row.id);
    cells.insert(cells.end(), row.features.begin(), row.features.end());
    cells.push_back(row.label);
  }
  return cells;
}

}  // namespace

int main(int argc, char** argv) {
  kit::Generator gen(argc, argv);
  const size_t k = gen.integer("k");
  const auto seed = static_cast<uint32_t>(gen.random.bits());
  Rows rows = make_rows(gen);
  for (int tries = 0;
       gen.integer("ties", 0) != 0 && !both_tie_rules_matter(shuffled(rows, seed), k);) {
    if (++tries == 1000) kit::fail("these parameters give no ties");
    rows = make_rows(gen);
  }
  gen.input("dataset.csv", table_of(rows), {rows.size(), kFeatures + 2});
  gen.input("settings.txt", std::to_string(seed) + "\n" + std::to_string(k) + "\n");

  rows = shuffled(std::move(rows), seed);
  const std::vector<int> predictions = gen.timed([&] { return predict(rows, k); });
  gen.expected("predictions.raw", predictions);
  gen.expected("accuracy.txt", accuracy_text(rows, predictions));
}
