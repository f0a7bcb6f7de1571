#include "report/format.h"

#include "base/error.h"

namespace warpgrade::report {
namespace {

std::vector<Format>& registered_formats() {
  static std::vector<Format> all;
  return all;
}

}  // namespace

std::string Format::render(const model::Result& result) const {
  if (of_result != nullptr) return of_result(result);
  if (result.submissions.size() != 1) throw UsageError(option + " takes one submission");
  return of_student(result, result.submissions.front());
}

bool Format::could_have_written(std::string_view text) const {
  const bool is_data = text.starts_with('{') || text.starts_with("<?xml") || text.ends_with("}}\n");
  return is_data && !mark.empty() && text.find(mark) != std::string_view::npos;
}

Registration::Registration(Format format) { registered_formats().push_back(std::move(format)); }

const std::vector<Format>& all_formats() { return registered_formats(); }

const Format& format_named(std::string_view name) {
  for (const Format& format : all_formats()) {
    if (format.file == name || format.option == name) return format;
  }
  throw GraderFailure("no report is named " + std::string(name));
}

}  // namespace warpgrade::report
