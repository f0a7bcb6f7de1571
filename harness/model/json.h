#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "model/result.h"

namespace warpgrade::model {

/// Bytes that are not valid UTF-8 become U+FFFD. Ends with a line break.
std::string to_json(const Result& result);

/// Unknown fields are ignored and optional ones default. Throws UsageError, naming `origin`, for
/// text that is no result, or a result of a newer schema.
Result parse_result(std::string_view json, std::string_view origin);

/// The pieces, for other stored forms that hold them. Defined for Finding, Profile, Source, Timer,
/// Picture, Speed and Submission, and `encode` for the class's lists too. `decode` throws
/// std::exception for a value of the wrong shape.
template <class Piece>
nlohmann::ordered_json encode(const Piece& piece);
template <class Piece>
Piece decode(const nlohmann::ordered_json& json);

}  // namespace warpgrade::model
