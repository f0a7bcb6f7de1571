#include "run/prepared_case.h"

#include "formats/data_file.h"

namespace warpgrade::run {
namespace {

Expected read_expected(const lab::Output& output, const fs::path& file, const fs::path& bounds) {
  Expected expected;
  if (file.empty()) return expected;
  if (output.type == lab::DataType::text || output.compare == lab::Compare::lines) {
    expected.text = read_file(file);
    return expected;
  }
  const formats::ElementType type = element_type(output.type);
  // Bounds are tight, and measured from the reference's own, higher precision.
  const bool widen = !formats::is_integer(type) && output.compare == lab::Compare::bounds;
  expected.array = formats::read_array(file, widen ? formats::ElementType::float64 : type);
  if (!bounds.empty()) expected.bounds = formats::read_array(bounds, formats::ElementType::float64);
  return expected;
}

}  // namespace

PreparedCase prepare_case(const lab::Lab& lab, const lab::Case& spec, lab::CaseData data) {
  PreparedCase prepared{spec, std::move(data), {}};
  const auto path_at = [](const std::vector<fs::path>& paths, size_t index) {
    return index < paths.size() ? paths[index] : fs::path();
  };
  for (size_t i = 0; i < lab.outputs.size(); ++i) {
    prepared.expected.push_back(read_expected(lab.outputs[i], path_at(prepared.data.expected, i),
                                              path_at(prepared.data.bounds, i)));
  }
  return prepared;
}

}  // namespace warpgrade::run
