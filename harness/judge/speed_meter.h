#pragma once

#include <functional>
#include <string>

#include "judge/judge.h"
#include "lab/lab.h"

namespace warpgrade::judge {

/// Is told, in a short phrase, what the meter is busy with.
using SpeedProgress = std::function<void(const std::string& activity)>;

/// Times programs on the machine's GPUs, in each of the lab's speed tests. Thread safe.
SpeedMeter make_speed_meter(const lab::Lab& lab, bool sandbox, SpeedProgress progress = {});

}  // namespace warpgrade::judge
