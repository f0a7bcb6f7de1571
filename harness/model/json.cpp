#include "model/json.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <set>
#include <type_traits>

#include "base/error.h"
#include "base/text.h"
#include "model/fields.h"

namespace warpgrade::model {
namespace {

using Json = nlohmann::ordered_json;

std::string_view word_for(Picture::Type type) {
  constexpr std::array<std::string_view, 3> kNames{"error-map", "bars", "grid"};
  return kNames[static_cast<size_t>(type)];
}

std::string_view word_for(Kind kind) { return warpgrade::name_of(kind); }
std::string_view word_for(auto value) { return name_of(value); }

constexpr Kind last_of(Kind) { return static_cast<Kind>(kKindNames.size() - 1); }
constexpr Severity last_of(Severity) { return Severity::error; }
constexpr Status last_of(Status) { return Status::pending; }
constexpr Verdict last_of(Verdict) { return Verdict::ungraded; }
constexpr Picture::Type last_of(Picture::Type) { return Picture::Type::grid; }

template <class T>
concept Optional = requires(T value) { value.has_value(); };
template <class T>
concept List = requires(T value) { value.emplace_back(); };
template <class T>
concept Plain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string> ||
                std::is_same_v<T, std::array<uint32_t, 3>>;

/// Whole numbers are written as "55", not "55.0".
Json write_number(double value) {
  const bool whole = std::abs(value) < 1e15 && value == std::floor(value);
  return whole ? Json(static_cast<int64_t>(value)) : Json(value);
}

struct Writer {
  Json object = Json::object();

  void operator()(std::string_view name, const auto& value) {
    object[std::string(name)] = write(value);
  }
  void required(std::string_view name, const auto& value) { (*this)(name, value); }

  template <class T>
  static Json write(const T& value) {
    if constexpr (std::is_same_v<T, double>) {
      return write_number(value);
    } else if constexpr (Plain<T>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return word_for(value);
    } else if constexpr (Optional<T>) {
      return value ? write(*value) : Json();
    } else if constexpr (List<T>) {
      Json list = Json::array();
      for (const auto& element : value) list.push_back(write(element));
      return list;
    } else {
      Writer writer;
      fields(writer, const_cast<T&>(value));  // shared with the reader; a writer changes nothing
      return std::move(writer.object);
    }
  }
};

template <class Enum>
Enum enum_named(const std::string& word) {
  for (int i = 0; i <= static_cast<int>(last_of(Enum{})); ++i) {
    if (word_for(static_cast<Enum>(i)) == word) return static_cast<Enum>(i);
  }
  throw std::runtime_error(fmt::format("unknown value '{}'", word));
}

struct Reader {
  const Json& object;

  bool operator()(std::string_view name, auto& value) const {
    const auto found = object.find(std::string(name));
    if (found == object.end() || found->is_null()) return false;
    try {
      read(*found, value);
    } catch (const std::exception& error) {
      throw std::runtime_error(fmt::format("{}: {}", name, error.what()));
    }
    return true;
  }
  void required(std::string_view name, auto& value) const {
    if (!(*this)(name, value)) throw std::runtime_error(fmt::format("'{}' is missing", name));
  }

  template <class T>
  static void read(const Json& json, T& value) {
    if constexpr (Plain<T>) {
      json.get_to(value);
    } else if constexpr (std::is_enum_v<T>) {
      value = enum_named<T>(json.get<std::string>());
    } else if constexpr (Optional<T>) {
      read(json, value.emplace(typename T::value_type{}));
    } else if constexpr (List<T>) {
      if (!json.is_array()) throw std::runtime_error("not a list");
      for (const Json& element : json) read(element, value.emplace_back());
    } else {
      if (!json.is_object()) throw std::runtime_error("not an object");
      Reader reader{json};
      fields(reader, value);
    }
  }
};

std::string dump(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// Leaves the submissions' list empty.
struct HeadWriter : Writer {
  void required(std::string_view name, const std::vector<Submission>& /*submissions*/) {
    object[std::string(name)] = Json::array();
  }
};

/// Reports index a picture by its rows and columns.
void check_pictures(const Result& result) {
  for (const Submission& submission : result.submissions) {
    for (const Test& test : submission.tests) {
      if (!test.picture) continue;
      const Picture& picture = *test.picture;
      const size_t cells = static_cast<size_t>(picture.rows) * picture.columns;
      if (picture.rows < 1 || picture.columns < 1 || picture.values.size() != cells ||
          (!picture.expected.empty() && picture.expected.size() != cells)) {
        throw std::runtime_error(fmt::format("the picture of '{}' has the wrong size", test.name));
      }
    }
  }
}

/// Reports and gradebooks take points as they stand.
void check_points(const Result& result) {
  std::set<std::string_view> ids;
  for (const Submission& submission : result.submissions) {
    const auto check = [&](const auto& scored, std::string_view where) {
      if (scored.score >= 0 && scored.score <= scored.max_score * (1 + 1e-9) + 1e-6) return;
      throw std::runtime_error(fmt::format("'{}' has {} of {} points{}",
                                           printable_line(submission.id), scored.score,
                                           scored.max_score, where));
    };
    const auto check_each = [&](const auto& items) {
      for (const Item& item : items)
        check(item, fmt::format(" for '{}'", printable_line(item.name)));
    };
    check(submission, "");
    if (submission.machine) check(*submission.machine, " from the machine");
    check_each(submission.tests);
    check_each(submission.rules);
    check_each(submission.speed);
    check_each(submission.manual);
    if (!ids.insert(submission.id).second) {
      throw std::runtime_error(fmt::format("'{}' is in it twice", printable_line(submission.id)));
    }
  }
}

/// Copying a value recurses as deep as it is nested.
bool refuse_deep_nesting(int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
  constexpr int kDeepest = 64;
  if (depth <= kDeepest) return true;
  throw std::runtime_error(fmt::format("it is nested more than {} deep", kDeepest));
}

/// Drops the likes of "[json.exception.parse_error.101] ".
std::string without_error_code(std::string message) {
  const size_t begin = message.find("[json.exception.");
  if (begin != std::string::npos) message.erase(begin, message.find("] ", begin) + 2 - begin);
  return message;
}

}  // namespace

std::string to_json(const Result& result) {
  HeadWriter head;
  head("schema", kSchema);
  fields(head, const_cast<Result&>(result));
  if (result.submissions.size() <= 1) {
    head("submissions", result.submissions);
    return dump(head.object, 2) + '\n';
  }
  // One line and one tree for each student: as a tree, a class is many times the size of its text.
  std::string text = dump(head.object);
  text.erase(text.rfind(']'));
  for (const Submission& submission : result.submissions) {
    text += (text.ends_with('[') ? "\n" : ",\n") + dump(Writer::write(submission));
  }
  return text + "\n]}\n";
}

Result parse_result(std::string_view text, std::string_view origin) {
  int schema = 0;
  try {
    const Json json = Json::parse(text, refuse_deep_nesting);
    Reader{json}.required("schema", schema);
    if (schema < 1) throw std::runtime_error("schema: must be 1 or more");
    if (schema <= kSchema) {
      Result result;
      Reader::read(json, result);
      check_pictures(result);
      check_points(result);
      return result;
    }
  } catch (const std::exception& error) {
    throw UsageError(
        fmt::format("{} is not a Warpgrade result: {}", origin, without_error_code(error.what())));
  }
  throw UsageError(fmt::format(
      "{} has schema {}, and this Warpgrade reads up to schema {}: open it with a newer version",
      origin, schema, kSchema));
}

template <class Piece>
Json encode(const Piece& piece) {
  return Writer::write(piece);
}

template <class Piece>
Piece decode(const Json& json) {
  Piece piece;
  Reader::read(json, piece);
  return piece;
}

template Json encode(const Finding&);
template Json encode(const Profile&);
template Json encode(const Source&);
template Json encode(const Timer&);
template Json encode(const Picture&);
template Json encode(const Speed&);
template Json encode(const Submission&);
template Json encode(const std::vector<Adjustment>&);
template Json encode(const std::vector<Move>&);
template Json encode(const std::vector<SimilarPair>&);
template Finding decode(const Json&);
template Profile decode(const Json&);
template Source decode(const Json&);
template Timer decode(const Json&);
template Picture decode(const Json&);
template Speed decode(const Json&);
template Submission decode(const Json&);

}  // namespace warpgrade::model
