#pragma once

#include <functional>

#include "intake/submission.h"

namespace warpgrade::cli {

using ReadSubmission = std::function<intake::Submission()>;

/// Calls `grade` now, and again whenever the submission's files change, until interrupted.
[[noreturn]] void watch(const ReadSubmission& read,
                        const std::function<void(const intake::Submission&)>& grade);

}  // namespace warpgrade::cli
