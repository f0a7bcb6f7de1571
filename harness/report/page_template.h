#pragma once

// Pages are drawn in the browser, by the scripts in page/, from JSON that is embedded in them. The
// scripts put students' text only into text nodes.

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

namespace warpgrade::report {

/// For the scripts' readBlock. Text is made printable, and empty fields are dropped.
std::string data_block(const std::string& id, nlohmann::ordered_json json);

/// A page that needs no other file: the data, then these scripts of page/.
std::string fill_page(const std::string& data, const std::vector<std::string>& scripts);

}  // namespace warpgrade::report
