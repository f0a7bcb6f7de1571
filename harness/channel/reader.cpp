#include "channel/reader.h"

#include <algorithm>

#include "channel/codec.h"

namespace warpgrade::channel {
namespace {

template <class Record>
Record decode_record(std::string_view payload) {
  Decoder decoder(payload, kMaxTextBytes, kMaxListItems);
  Record record;
  decoder(record);
  decoder.expect_end();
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
      case wire::Tag::moment:
        moment_ = decode_record<Moment>(payload).requests;
        return;
      case wire::Tag::profile:
        transcript.profile = decode_record<Profile>(payload);
        return;
    }
    throw Damage{"a record is of no known type"};
  }

  Transcript transcript;

 private:
  template <class Record>
  void append(std::vector<Record>& records, Record record, size_t limit) {
    if (records.size() < limit) {
      records.push_back(std::move(record));
    } else {
      ++transcript.records_dropped;
    }
  }

  void add_answer(std::string_view payload) {
    Decoder decoder(payload, kMaxTextBytes, kMaxListItems);
    AnswerInfo info;
    decoder(info);
    if (!fits_shape(info, decoder.rest().size())) throw Damage{"an answer does not fit its shape"};
    if (transcript.answers_sent++ == 0) {
      transcript.answer = Answer{std::move(info), std::string(decoder.rest())};
    }
  }

  void add_finding(Finding finding) {
    FindingKey key = key_of(finding);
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
    transcript.moments.push_back(moment_);
  }

  std::map<FindingKey, size_t> finding_index_;
  uint64_t moment_ = 0;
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
