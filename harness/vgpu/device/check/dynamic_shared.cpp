#include "vgpu/device/check/dynamic_shared.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "vgpu/device/core/symbol_names.h"

namespace warpgrade::vgpu {
namespace {

bool is_dynamic(const ptx::Variable& variable) {
  return variable.is_extern && variable.space == "shared";
}

}  // namespace

std::string_view dynamic_array_of(const Context& context, const DataFlow& flow,
                                  DataFlow::Index access) {
  const std::string& address = address_of(flow.at(access))->name;
  const DataFlow::Indices origins = flow.origins(address);
  std::string_view found;
  for (const ptx::Variable& variable : context.launch.kernel.module->variables) {
    const auto names_it = [&](DataFlow::Index each) {
      return !reads_memory(flow.at(each)) &&
             std::ranges::count(flow.sources(each), variable.name) != 0;
    };
    if (!is_dynamic(variable) ||
        (address != variable.name && std::ranges::none_of(origins, names_it)))
      continue;
    if (!found.empty()) return {};
    found = variable.name;
  }
  return found;
}

void DynamicSharedChecker::begin_launch(const Launch& launch) {
  const bool has_names = launch.shared_index_of_id.size() > kDynamicSharedId &&
                         std::ranges::count_if(launch.kernel.module->variables, is_dynamic) > 1;
  array_ = has_names ? launch.shared_index_of_id[kDynamicSharedId] : -1;
}

void DynamicSharedChecker::on_block_start(const Context& context) {
  if (array_ < 0) return;
  const uint32_t seat = context.block->seat;
  if (unread_writes_.size() <= seat) unread_writes_.resize(seat + 1);
  unread_writes_[seat].assign(context.launch.shared_arrays[array_].size, 0);
}

[[gnu::noinline]] void DynamicSharedChecker::follow(const Context& context, const Access& access) {
  const SiteId site = access.instruction->site;
  std::vector<SiteId>& unread = unread_writes_[context.block->seat];
  const bool writes = access.action == Action::store;
  for (const int lane : EachLane{access.lanes}) {
    const uint32_t offset = access.offsets[lane];
    const SiteId earlier = unread[offset];
    std::fill_n(&unread[offset], std::min<size_t>(access.size, unread.size() - offset),
                writes ? site : 0);
    if (!writes || earlier == 0 || earlier == site) continue;
    const std::string_view name = name_at(context, site);
    const std::string_view other = name_at(context, earlier);
    if (name.empty() || other.empty() || name == other) continue;
    reporter_.report(Kind::out_of_bounds, Severity::warning, site, earlier, [&] {
      Finding finding = finding_at(
          context, site, context.warp->thread(lane),
          fmt::format("this write to '{}' overwrites what line {} wrote to '{}', before anything "
                      "has read it",
                      variable_name(std::string(name)), place_of(context, earlier).line,
                      variable_name(std::string(other))),
          kDynamicSharedHint);
      finding.related.push_back({place_of(context, earlier), "the same bytes are written here"});
      return finding;
    });
  }
}

std::string_view DynamicSharedChecker::name_at(const Context& context, SiteId id) {
  const auto [name, is_new] = names_.try_emplace(id);
  const Site& site = context.site(id);
  if (is_new) name->second = dynamic_array_of(context, reporter_.flow_of(site), site.statement);
  return name->second;
}

}  // namespace warpgrade::vgpu
