#pragma once

// What comes before and after any work that the device does on the program's memory: a kernel, or
// a library's call.

#include <set>
#include <string>

#include "vgpu/device/server/session.h"

namespace warpgrade::vgpu::server {

struct DeviceWork {
  std::string title;         ///< "kernel 'add'", or "cublasSgemm"
  Stream* stream = nullptr;  ///< null to leave it out of the order of streams
  std::set<std::string> libraries;
  Place place;
  bool is_students = false;  ///< a lab's rules judge only the student's own kernels
};

/// `arguments` are a kernel's, end to end.
void begin_work(Session& session, const std::string& arguments);
/// Throws RunOver if no program could go on from the result.
Step end_work(Session& session, const DeviceWork& work, LaunchResult& result);

}  // namespace warpgrade::vgpu::server
