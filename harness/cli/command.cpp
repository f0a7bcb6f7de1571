#include "cli/command.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "base/error.h"

namespace warpgrade::cli {
namespace {

std::vector<Command>& registry() {
  static std::vector<Command> all;
  return all;
}

std::optional<double> number_in(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

bool Arguments::has(const std::string& name) const { return values_.contains(name); }

std::optional<std::string> Arguments::value(const std::string& name) const {
  const std::vector<std::string> all = values(name);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::vector<std::string> Arguments::values(const std::string& name) const {
  return has(name) ? values_.at(name) : std::vector<std::string>();
}

std::optional<double> Arguments::number(const std::string& name, double least, double most) const {
  const std::optional<std::string> text = value(name);
  if (!text) return std::nullopt;
  const std::optional<double> number = number_in(*text);
  if (number && *number >= least && *number <= most) return number;
  throw UsageError(
      fmt::format("{} needs a number from {} to {}, not '{}'", name, least, most, *text));
}

std::optional<int> Arguments::integer(const std::string& name, int least, int most) const {
  const std::optional<double> given = number(name, least, most);
  if (!given) return std::nullopt;
  if (*given == std::floor(*given)) return static_cast<int>(*given);
  throw UsageError(fmt::format("{} needs a whole number, not '{}'", name, *value(name)));
}

void Arguments::set(const std::string& name, std::vector<std::string> values) {
  values_[name] = std::move(values);
}

Registration::Registration(Command command) { registry().push_back(std::move(command)); }

const std::vector<Command>& commands() { return registry(); }

std::vector<Option> under_heading(const std::string& heading, std::vector<Option> options) {
  for (Option& option : options) option.heading = heading;
  return options;
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace warpgrade::cli
