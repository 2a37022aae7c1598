#include "mesh/dressing/view_light.hpp"

#include <cstring>
#include <terrella/core/error.hpp>

#include "base/stopwatch.hpp"

namespace terrella {

constexpr std::size_t most_lit_chunks = 6000;

void ViewLight::read(const ChunkKey& key) {
  read_.insert(key);
  field_.update(key);
}

void ViewLight::note_other_shine(const ChunkKey& key) {
  const bool shines = field_.other_shine && !field_.other_shine(key).empty();
  if (shines) other_.insert(key);
  if (shines || other_.erase(key) != 0) found_.push_back(key);
}

void ViewLight::note_glow(const ChunkKey& key) {
  if (!read_.contains(key) && is_in_range(key)) read(key);
  mark_changed();
}

// Level 1 says where a cell has been given a material, so what has only been dug is never read.
void ViewLight::visit(const ChunkKey& key) {
  const EditRecord* record = key.level > 0 && is_in_range(key) ? terrain_.edits().find(key) : nullptr;
  if (record == nullptr) return;
  unsigned children = record->children;
  if (key.level == 1) {
    unsigned built = 0;
    for (int index = 0; index < chunk_cells && record->overlay; index += chunk_size / 2) {
      const Int3 half = cell_local(index) / (chunk_size / 2);
      std::uint64_t materials = 0;
      std::memcpy(&materials, record->overlay->material.data() + index, sizeof materials);
      built |= unsigned(materials != 0) << (half.x + 2 * half.y + 4 * half.z);
    }
    children &= built;
  }
  for_each_bit(children, [&](int octant) {
    if (!read_.contains(key.child(octant))) (key.level == 1 ? found_ : unvisited_).push_back(key.child(octant));
  });
}

void ViewLight::mark_changed() {
  const int coarsest = std::min(Dressing::coarsest_lit, terrain_.lattice().root_level());
  for (auto [key, cells] : field_.take_changed()) {
    for (; key.level <= coarsest; key = key.parent()) {
      stale_.mark_readers(key, cells);
      const Int3 corner = corner_of(key.octant()) * chunk_size;
      cells = {(corner + cells.low) / 2, (corner + cells.high) / 2};
    }
  }
}

void ViewLight::update(const Vec3& eye) {
  constexpr double stroll = 48;
  const double cell = terrain_.lattice().cell_size();
  const bool is_full = field_.size() > most_lit_chunks;
  if (is_full || kept_.radius == 0 || glm::distance(kept_.centre, eye) > stroll * cell) {
    const bool has_room = field_.size() < most_lit_chunks / 2;
    kept_ = {eye, kept_.radius * (is_full ? 0.8 : 1)};
    if (has_room) kept_.radius = range * cell;
    field_.keep_within(kept_);
    absl::erase_if(read_, [this](const ChunkKey& key) { return !is_in_range(key); });
    std::ranges::copy_if(other_, std::back_inserter(found_),
                         [this](const ChunkKey& key) { return !read_.contains(key); });
    unvisited_ = terrain_.edits().roots();
  }
  for (const ChunkKey& key : std::exchange(edited_, {})) {
    // A client that has moved away is no longer told of a chunk's cells, and keeps the light that it had.
    if (!is_in_range(key)) {
      read_.erase(key);
    } else if (terrain_.edits().find(key) != nullptr) {
      read(key);
    }
  }
  mark_changed();
}

void ViewLight::search(double budget) {
  const Stopwatch clock;
  while (!is_settled() && field_.size() <= most_lit_chunks) {
    std::vector<ChunkKey>& list = found_.empty() ? unvisited_ : found_;
    const ChunkKey key = list.back();
    list.pop_back();
    try {
      if (&list == &unvisited_) visit(key);
      if (&list == &found_ && is_in_range(key)) read(key);
    } catch (const Error&) {
      // Damage is reported by whatever needs those cells.
      continue;
    }
    if (clock.seconds() > budget) break;
  }
  mark_changed();
}

Dressing ViewLight::dressing_for(const ChunkKey& key, const Sphere& bounds) {
  if (!traits_ || own_materials_ != terrain_.palette().own()) {
    own_materials_ = terrain_.palette().own();
    traits_ = std::make_shared<const MaterialTraits>(terrain_.palette());
  }
  return {traits_, key.level <= Dressing::coarsest_lit ? field_.snapshot(bounds) : LightField::Snapshot()};
}

}  // namespace terrella
