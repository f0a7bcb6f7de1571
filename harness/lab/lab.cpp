#include "lab/lab.h"

#include "base/error.h"
#include "lab/spelling.h"
#include "lab/vocabulary.h"

namespace warpgrade::lab {

const Case& Lab::case_named(std::string_view case_name) const {
  std::vector<std::string_view> names;
  for (const Case& test : cases) {
    if (test.name == case_name) return test;
    names.push_back(test.name);
  }
  throw UsageError(unknown_word("case", case_name, names));
}

Lab lab_for(const Lab& lab, const SpeedTest& speed) {
  Lab timed = lab;
  timed.outputs = speed.outputs;
  timed.cases = {speed.test};
  timed.rules.clear();
  return timed;
}

std::string_view name_of(Language language) {
  return kLanguageWords.at(static_cast<size_t>(language));
}
std::string_view name_of(Backend backend) { return kBackendWords.at(static_cast<size_t>(backend)); }
std::string_view name_of(DataType type) { return kTypeWords.at(static_cast<size_t>(type)); }
std::string_view name_of(Compare compare) { return kCompareWords.at(static_cast<size_t>(compare)); }
std::string_view name_of(Picture picture) { return kPictureWords.at(static_cast<size_t>(picture)); }

formats::ElementType element_type(DataType type) {
  if (type == DataType::text) return formats::ElementType::uint8;
  return formats::element_type_named(name_of(type)).value_or(formats::ElementType::float32);
}

size_t size_of(DataType type) { return formats::size_of(element_type(type)); }

}  // namespace warpgrade::lab
