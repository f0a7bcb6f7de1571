#pragma once

#include <functional>
#include <string>

#include "lab/lab.h"
#include "run/judge.h"

namespace warpgrade::run {

/// Is told, in a short phrase, what the meter is busy with.
using SpeedProgress = std::function<void(const std::string& activity)>;

/// Times programs on the machine's GPUs, in each of the lab's speed tests. Thread safe.
SpeedMeter make_speed_meter(const lab::Lab& lab, bool sandbox, SpeedProgress progress = {});

}  // namespace warpgrade::run
