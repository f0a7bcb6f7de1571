#include "cli/command.h"

namespace warpgrade::cli {
namespace {

std::vector<Command>& registry() {
  static std::vector<Command> all;
  return all;
}

}  // namespace

void Registration::add(Command command) { registry().push_back(std::move(command)); }

const std::vector<Command>& commands() { return registry(); }

}  // namespace warpgrade::cli
