#pragma once

// Link warpgrade_channel, which needs only the standard library.

#include <string>
#include <string_view>

#include "channel/records.h"

namespace warpgrade::channel {

/// False when the program runs without `grade`. Sending then does nothing.
bool is_open();

// Each call writes one whole record at once, unbuffered, so a later crash loses nothing. Calls may
// come from any thread and any library of the process. A failed write is ignored.

void send(const AnswerInfo& answer, std::string_view bytes);
void send(const LogLine& line);
void send(const Timer& timer);
/// Send it when first seen, and again with its final count: see Transcript::findings.
void send(const Finding& finding);
void send(const Moment& moment);
/// Replaces any earlier one.
void send(const Profile& profile);
void send(const NamedRecord& record);

// The bytes that `send` writes.

std::string encode(const Answer& answer);
std::string encode(const LogLine& line);
std::string encode(const Timer& timer);
std::string encode(const Finding& finding);
std::string encode(const Profile& profile);
std::string encode(const NamedRecord& record);

}  // namespace warpgrade::channel
