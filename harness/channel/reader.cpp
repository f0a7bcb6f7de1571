#include "channel/reader.h"

#include <algorithm>
#include <limits>
#include <tuple>

#include "channel/wire.h"

namespace warpgrade::channel {
namespace {

struct Damage {
  const char* reason;
};

constexpr uint64_t greatest(Kind) { return kKindNames.size() - 1; }
constexpr uint64_t greatest(Severity) { return static_cast<uint64_t>(Severity::error); }
constexpr uint64_t greatest(formats::ElementType) { return formats::kElementTypeNames.size() - 1; }

/// Nothing is allocated on the word of a length: lists grow only as their items are read.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  void operator()(auto&... values) { (get(values), ...); }
  std::string_view rest() const { return rest_; }

  std::string_view take(uint64_t count) {
    if (count > rest_.size()) throw Damage{"a record is cut short"};
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  uint64_t number() {
    const std::string_view bytes = take(wire::kNumberBytes);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size(); ++i) {
      value |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
    }
    return value;
  }

 private:
  uint64_t number_up_to(uint64_t limit) {
    const uint64_t value = number();
    if (value > limit) throw Damage{"a record holds a value out of range"};
    return value;
  }

  uint64_t list_length() {
    const uint64_t length = number();
    if (length > items_left_) throw Damage{"a record has too many items"};
    items_left_ -= length;
    return length;
  }

  template <class T>
  void get(T& value) {
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(number_up_to(greatest(T{})));
    } else if constexpr (std::is_signed_v<T>) {
      // Lines and columns, for which 0 means unknown.
      const uint64_t sent = number();
      value = sent > uint64_t{std::numeric_limits<T>::max()} ? 0 : static_cast<T>(sent);
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(number_up_to(std::numeric_limits<T>::max()));
    } else {
      wire::fields(*this, value);
    }
  }

  void get(std::string& text) { text = take(number()).substr(0, kMaxTextBytes); }

  template <class T>
  void get(std::optional<T>& value) {
    if (number_up_to(1) == 1) get(value.emplace());
  }

  template <class T>
  void get(std::vector<T>& items) {
    for (uint64_t left = list_length(); left > 0; --left) get(items.emplace_back());
  }

  void get(std::map<std::string, std::string>& items) {
    for (uint64_t left = list_length(); left > 0; --left) {
      std::string key;
      get(key);
      get(items[key]);
    }
  }

  std::string_view rest_;
  uint64_t items_left_ = kMaxListItems;
};

template <class Record>
Record decode_record(std::string_view payload) {
  Decoder decoder(payload);
  Record record;
  decoder(record);
  if (!decoder.rest().empty()) throw Damage{"a record is longer than its fields"};
  return record;
}

bool fits_shape(const AnswerInfo& info, uint64_t bytes) {
  if (info.shape.empty() || info.shape.size() > 3) return false;
  if (info.is_image && info.shape.size() != 3) return false;
  uint64_t needed = size_of(info.type);
  for (const uint64_t size : info.shape) {
    if (size > INT32_MAX || __builtin_mul_overflow(needed, size, &needed)) return false;
  }
  return needed == bytes;
}

class TranscriptBuilder {
 public:
  void add(wire::Tag tag, std::string_view payload) {
    switch (tag) {
      case wire::Tag::answer:
        return add_answer(payload);
      case wire::Tag::log:
        return append(transcript.logs, decode_record<LogLine>(payload), kMaxLogLines);
      case wire::Tag::timer:
        return append(transcript.timers, decode_record<Timer>(payload), kMaxTimers);
      case wire::Tag::named:
        return append(transcript.records, decode_record<NamedRecord>(payload), kMaxNamedRecords);
      case wire::Tag::finding:
        return add_finding(decode_record<Finding>(payload));
      case wire::Tag::profile:
        transcript.profile = decode_record<Profile>(payload);
        return;
    }
    throw Damage{"a record is of no known type"};
  }

  Transcript transcript;

 private:
  using FindingKey = std::tuple<Kind, Severity, std::string, int, std::string, int>;

  template <class Record>
  void append(std::vector<Record>& records, Record record, size_t limit) {
    if (records.size() < limit) {
      records.push_back(std::move(record));
    } else {
      ++transcript.records_dropped;
    }
  }

  void add_answer(std::string_view payload) {
    Decoder decoder(payload);
    AnswerInfo info;
    decoder(info);
    if (!fits_shape(info, decoder.rest().size())) throw Damage{"an answer does not fit its shape"};
    if (transcript.answers_sent++ == 0) {
      transcript.answer = Answer{std::move(info), std::string(decoder.rest())};
    }
  }

  void add_finding(Finding finding) {
    const Place other = finding.related.empty() ? Place{} : finding.related.front().place;
    FindingKey key{finding.kind,       finding.severity, finding.place.file,
                   finding.place.line, other.file,       other.line};
    if (const auto known = finding_index_.find(key); known != finding_index_.end()) {
      transcript.findings[known->second] = std::move(finding);
      return;
    }
    // Each severity has its own room, so that a flood of warnings cannot push out an error.
    size_t& kept = finding.severity == Severity::error ? errors_ : warnings_;
    if (kept == kMaxFindings / 2) {
      ++transcript.records_dropped;
      return;
    }
    ++kept;
    finding_index_.emplace(std::move(key), transcript.findings.size());
    transcript.findings.push_back(std::move(finding));
  }

  std::map<FindingKey, size_t> finding_index_;
  size_t errors_ = 0;
  size_t warnings_ = 0;
};

}  // namespace

Transcript read_transcript(std::string_view bytes) {
  TranscriptBuilder builder;
  Decoder frames(bytes);
  try {
    while (!frames.rest().empty()) {
      if (frames.take(1)[0] != wire::kMark) throw Damage{"it holds bytes that are not a record"};
      const auto tag = static_cast<wire::Tag>(frames.take(1)[0]);
      builder.add(tag, frames.take(frames.number()));
    }
  } catch (const Damage& damage) {
    builder.transcript.damage = damage.reason;
  }
  return std::move(builder.transcript);
}

}  // namespace warpgrade::channel
