#include "report/page_template.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/installation.h"
#include "base/text.h"

namespace warpgrade::report {
namespace {

/// Makes text printable and drops empty fields, which the scripts read as zero or nothing.
void tidy(nlohmann::ordered_json& json) {
  if (json.is_string()) json = printable(json.get_ref<const std::string&>());
  if (!json.is_structured()) return;
  for (nlohmann::ordered_json& child : json) tidy(child);
  if (!json.is_object()) return;
  nlohmann::ordered_json kept = nlohmann::ordered_json::object();
  for (auto entry = json.begin(); entry != json.end(); ++entry) {
    const bool blank = entry->is_string() && entry->get_ref<const std::string&>().empty();
    if (!entry->is_null() && !blank) kept[entry.key()] = std::move(*entry);
  }
  json = std::move(kept);
}

}  // namespace

// With no '<' in it, nothing can end the block early.
std::string data_block(const std::string& id, nlohmann::ordered_json json) {
  tidy(json);
  std::string block = fmt::format(R"(<script type="application/json" id="{}">)", id);
  for (const char c : json.dump()) {
    if (c == '<') {
      block += "\\u003c";
    } else {
      block += c;
    }
  }
  return block + "</script>\n";
}

std::string fill_page(const std::string& data, const std::vector<std::string>& scripts) {
  const fs::path folder = share_dir() / "report";
  const std::string page = read_file(folder / "page.html");
  std::string html;
  size_t copied = 0;
  for (size_t open = 0; (open = page.find("{{", copied)) != std::string::npos;) {
    const std::string name = page.substr(open + 2, page.find("}}", open) - open - 2);
    html.append(page, copied, open - copied);
    if (name == "scripts") {
      for (const std::string& script : scripts) html += read_file(folder / script);
    } else {
      html += name == "data" ? data : read_file(folder / name);
    }
    copied = open + name.size() + 4;
  }
  return html.append(page, copied);
}

}  // namespace warpgrade::report
