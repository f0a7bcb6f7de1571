#pragma once

#include <stdexcept>

#include "channel/reader.h"
#include "channel/writer.h"
#include "formats/array.h"

namespace warpgrade::fuzz {

/// One record of every type.
inline std::string sample_transcript() {
  const Place place{"lab.cu", 12, 3};
  const KernelProfile kernel{.name = "add", .launches = 1, .lines = {{place, {.global_loads = 7}}}};
  return channel::encode(channel::LogLine{"TRACE", "length 3", place}) +
         channel::encode(channel::Timer{"Compute", "kernel", 1500, place}) +
         channel::encode(Finding{.kind = Kind::shared_race,
                                 .place = place,
                                 .message = "a race",
                                 .related = {{{"lab.cu", 9}, "written here"}},
                                 .thread = ThreadPosition{"add", {1, 0, 0}, {2, 0, 0}},
                                 .buffer = BufferDescription{"bins", 64, place}}) +
         channel::encode(
             channel::Answer{{.type = formats::ElementType::uint8, .shape = {2, 2}}, "abcd"}) +
         channel::encode(Profile{.kernels = {kernel}, .transfers = {.bytes_to_host = 4}}) +
         channel::encode(channel::NamedRecord{"times", {{"kernel_ns", "5"}}});
}

/// Any bytes give a transcript that is safe to use. Throws std::logic_error where they do not.
inline void check_channel(std::string_view bytes) {
  const channel::Transcript transcript = channel::read_transcript(bytes);
  if (const auto& answer = transcript.answer) {
    // Throws unless the bytes fit the shape.
    const formats::Array values(answer->type, answer->shape, answer->bytes);
    if (channel::read_transcript(encode(*answer)).answer != answer)
      throw std::logic_error("the answer changed");
  }
  if (transcript.findings.size() > channel::kMaxFindings)
    throw std::logic_error("too many findings");
  for (const Finding& finding : transcript.findings) {
    if (!kind_named(name_of(finding.kind)) || finding.place.line < 0)
      throw std::logic_error("a bad finding");
  }
}

}  // namespace warpgrade::fuzz
