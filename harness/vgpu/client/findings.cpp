#include "vgpu/client/findings.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "channel/writer.h"
#include "vgpu/client/connection.h"
#include "vgpu/client/executable.h"
#include "vgpu/client/host_paths.h"
#include "vgpu/client/unset_cells.h"

namespace warpgrade::vgpu::host {

const std::vector<Finding>& reported() { return the<std::vector<Finding>>(); }

void report(Finding finding) {
  auto& findings = the<std::vector<Finding>>();
  const auto same = std::ranges::find_if(findings, [&](const Finding& known) {
    return channel::key_of(known) == channel::key_of(finding);
  });
  if (same != findings.end()) {
    ++same->count;
    return;
  }
  channel::send(channel::Moment{the<Connection>().requests_sent()});
  channel::send(finding);
  findings.push_back(std::move(finding));
}

void report_here(Finding finding) {
  finding.place = student_place();
  report(std::move(finding));
}

void send_summary() {
  the<UnsetCells>().report_reads();
  send_host_paths();
  for (const Finding& finding : reported()) {
    if (finding.count > 1) channel::send(finding);
  }
}

void stop(int status) {
  send_summary();
  std::fflush(nullptr);
  ::_exit(status);
}

}  // namespace warpgrade::vgpu::host
