#include "run/declarations.h"

#include "base/text.h"
#include "source/tokens.h"

namespace warpgrade::run {
namespace {

struct Variable {
  std::string_view qualifier;
  std::string_view name;
};

/// From a description such as "shared array 'tile'" or "__constant__ variable 'mask'".
std::optional<Variable> variable_described_by(std::string_view description) {
  const std::vector<std::string_view> parts = split(description, '\'');
  if (parts.size() != 3) return std::nullopt;
  const std::string_view name = parts[1].substr(parts[1].rfind(':') + 1);
  if (parts[0] == "shared array ") return Variable{"__shared__", name};
  return Variable{parts[0].substr(0, parts[0].find(' ')), name};
}

std::vector<int> lines_declaring(const Variable& variable, const source::Tokens& tokens) {
  std::vector<int> lines;
  bool qualified = false;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const source::Token& token = tokens[i];
    if (token == variable.qualifier) qualified = true;
    if (token == ";" || token == "{") qualified = false;
    if (!qualified) continue;
    // A name in brackets is a size or a parameter.
    if (token == "(" || token == "[") i = tokens.partner(i);
    if (token == variable.name) lines.push_back(token.line);
  }
  return lines;
}

/// Kernels often reuse a name, so the declaration just above the finding is taken. Failing that,
/// there must be only one.
Place declaration_of(const Variable& variable, const Place& use,
                     const std::vector<model::Source>& sources) {
  std::vector<Place> all;
  Place above;
  for (const model::Source& source : sources) {
    std::string text = source.text;
    std::erase(text, '\r');
    for (const int line : lines_declaring(variable, source::Tokens(text))) {
      all.push_back({source.path, line});
      if (source.path == use.file && line <= use.line) above = all.back();
    }
  }
  return all.size() == 1 ? all.front() : above;
}

}  // namespace

void locate_declarations(model::Evidence& evidence) {
  for (model::CaseEvidence& test : evidence.cases) {
    for (Finding& finding : test.findings) {
      if (!finding.buffer || finding.buffer->allocated_at.line != 0) continue;
      if (const auto variable = variable_described_by(finding.buffer->name)) {
        finding.buffer->allocated_at = declaration_of(*variable, finding.place, evidence.sources);
      }
    }
  }
}

}  // namespace warpgrade::run
