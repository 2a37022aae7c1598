#include "game/map/site_survey.hpp"

#include <terrella/core/error.hpp>

namespace terrella {

void SiteSurvey::begin() {
  if (is_under_way_ || std::exchange(edit_hash_, terrain_.edit_hash()) == terrain_.edit_hash()) return;
  is_under_way_ = true;
  for (const ChunkKey& root : terrain_.edits().roots()) areas_.push_back({root});
}

void SiteSurvey::advance() {
  constexpr int records_per_tick = 24;
  for (int i = 0; i < records_per_tick && !areas_.empty(); ++i) {
    try {
      visit();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the damage is reported to whoever goes there.
    }
  }
  if (!is_under_way_ || !areas_.empty()) return;
  is_under_way_ = false;
  sites_ = std::exchange(found_, {});
  ++revision_;
}

// Areas are split breadth first, while there is room for more. Each that is left is searched depth first.
void SiteSurvey::visit() {
  constexpr int smallest_area = 1;
  constexpr double site_cells = 32;
  std::vector<ChunkKey> area = std::move(areas_.front());
  areas_.pop_front();
  const ChunkKey key = area.back();
  area.pop_back();
  const bool is_whole = area.empty();
  // Of a region that a remote store has not fetched, it is enough to know which part has been changed.
  const bool is_at_hand = terrain_.edits().is_at_hand(key, false);
  const EditRecord* record = is_at_hand ? terrain_.edits().find(key) : nullptr;
  // An edit that was undone leaves a record with no difference in it.
  CellBox changed =
      key.level == 0 && record != nullptr && record->overlay ? record->overlay->changed_cells() : CellBox();
  if (!is_at_hand) changed = {Int3(0), terrain_.lattice().extent(key) - 1};
  if (!changed.empty()) {
    const Sphere site = {terrain_.lattice().bounds(key, changed).centre, site_cells * terrain_.lattice().cell_size()};
    if (std::ranges::none_of(found_, [&site](const Vec3& other) { return site.distance_to(other) < 0; }))
      found_.push_back(site.centre);
    return;
  }
  for (int octant = 0; octant < 8 && record != nullptr; ++octant) {
    if (has_octant(record->children, octant)) area.push_back(key.child(octant));
  }
  if (is_whole && key.level > smallest_area && found_.size() + areas_.size() + area.size() <= most_sites) {
    for (const ChunkKey& child : area) areas_.push_back({child});
  } else if (!area.empty()) {
    areas_.push_front(std::move(area));
  }
}

}  // namespace terrella
