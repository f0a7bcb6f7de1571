#pragma once

// GitHub Actions. Secrets are withheld from both reports.

#include <string>
#include <string_view>

#include "model/result.h"

namespace warpgrade::report {

/// Workflow commands. One submission's findings stand on their lines, whose files lie in `folder`
/// of the repository. In a class, only the ungraded are named.
std::string github_annotations(const model::Result& result, const std::string& folder = {});

/// Markdown for the step summary, within GitHub's limit on its size.
std::string github_summary(const model::Result& result);

/// Text for a job's log, changed just enough that the runner takes no line of it for a command.
std::string without_workflow_commands(std::string_view text);

}  // namespace warpgrade::report
