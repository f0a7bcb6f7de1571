#include "cli/command.h"

namespace warpgrade::cli {
namespace {

std::vector<std::function<Command()>>& command_makers() {
  static std::vector<std::function<Command()>> all;
  return all;
}

}  // namespace

void Registration::add(std::function<Command()> make) {
  command_makers().push_back(std::move(make));
}

const std::vector<Command>& commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> made;
    made.reserve(command_makers().size());
    for (const auto& make : command_makers()) made.push_back(make());
    return made;
  }();
  return all;
}

}  // namespace warpgrade::cli
