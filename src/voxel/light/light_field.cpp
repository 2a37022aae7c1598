#include "voxel/light/light_field.hpp"

#include <terrella/core/error.hpp>

#include "base/srgb.hpp"
#include "voxel/cells_within.hpp"

namespace terrella {
namespace {

constexpr int light_area_level = 2;
// The least that light falls between two cells, which is when it runs along a cube's diagonal.
constexpr int least_light_step = 9;

// Solves |gradient| = light_step, given the brighter neighbour along each axis.
int level_after(int a, int b, int c) {
  if (a < b) std::swap(a, b);
  if (b < c) std::swap(b, c);
  if (a < b) std::swap(a, b);
  constexpr int step = light_step;
  if (a - step >= b) return a - step;
  double level = (a + b - std::sqrt(2 * step * step - (a - b) * (a - b))) / 2;
  if (const int sum = a + b + c; c > level)
    level = (sum - std::sqrt(std::max(sum * sum - 3 * (a * a + b * b + c * c - step * step), 0))) / 3;
  return int(std::max(level, 0.0));
}

}  // namespace

LightLevel level_of(const std::array<std::uint8_t, 3>& colour, float glow) {
  const glm::vec3 linear = linear_colour(colour);
  const glm::vec3 hue = linear / std::max({linear.r, linear.g, linear.b, 1e-3F});
  // The weaker colours run out first, so it starts paler and has its own hue half way.
  return {glm::pow(hue, glm::vec3(1.0F / 6)) * std::sqrt(std::clamp(glow, 0.0F, 1.0F)) * 255.0F};
}

LightField::Reading LightField::read(const ChunkKey& key, bool with_shine) {
  Reading found;
  const auto shine = [&found](int index, LightLevel level) {
    found.given.resize(chunk_cells);
    found.given[std::size_t(index)] = level;
  };
  try {
    const Cells cells = terrain_.chunk(key).cells();
    const Int3 extent = terrain_.lattice().extent(key);
    for (int index = 0; index < extent.x * extent.y * extent.z; ++index) {
      const auto material = Material(cells.material.data()[index]);
      if (material == Material::air) found.open.add(index);
      if (material < Material::glass) continue;
      const MaterialInfo& info = terrain_.palette()[material];
      if (info.clarity > 0) found.open.add(index);
      if (with_shine && info.glow > 0) shine(index, level_of(info.colour, info.glow));
    }
    for (const auto& [index, level] : with_shine&& other_shine ? other_shine(key) : std::vector<Shine>()) {
      if (found.open.has(index)) shine(index, level);
    }
  } catch (const Error&) {
    return {};
  }
  return found;
}

LightField::Patch& LightField::add(const ChunkKey& key, const CellMask& open) {
  const Lattice& lattice = terrain_.lattice();
  Patch& patch = *(patches_[key] = std::make_unique<Patch>(lattice, key));
  patch.light.open = open;
  for (const ChunkKey& next : patch.graph.chunks()) {
    const auto found = patches_.find(next);
    Patch* other = patch.links.emplace_back(found != patches_.end() ? found->second.get() : nullptr);
    if (other == nullptr || other == &patch) continue;
    const std::span<const ChunkKey> theirs = other->graph.chunks();
    other->links[std::size_t(std::ranges::find(theirs, key) - theirs.begin())] = &patch;
  }
  const auto [entry, is_new] = areas_.try_emplace(key.ancestor(light_area_level), Area{patch.bounds, {}});
  Area& area = entry->second;
  area.bounds.radius =
      std::max(area.bounds.radius, glm::distance(area.bounds.centre, patch.bounds.centre) + patch.bounds.radius);
  area.patches.push_back(&patch);
  return patch;
}

void LightField::erase(Patch& patch) {
  const ChunkKey key = patch.key();
  for (Patch* other : patch.links) {
    if (other != nullptr && other != &patch) std::ranges::replace(other->links, &patch, nullptr);
  }
  if (std::erase(changed_, &patch) != 0) erased_.emplace_back(key, patch.changed);
  const auto area = areas_.find(key.ancestor(light_area_level));
  std::erase(area->second.patches, &patch);
  if (area->second.patches.empty()) areas_.erase(area);
  patches_.erase(key);
}

void LightField::set(const Place& place, LightLevel level) {
  Patch& patch = *place.patch;
  patch.light.levels.data()[place.index] = level;
  if (patch.changed.empty()) changed_.push_back(&patch);
  patch.changed.include(cell_local(place.index));
}

void LightField::enqueue(const Place& place) {
  if (place.patch->queued.has(place.index)) return;
  place.patch->queued.add(place.index);
  queue_.push_back(place);
}

// Puts out all that may have come through a cell: whatever falls steadily from it, in each colour by itself.
void LightField::darken(const Place& first) {
  std::vector<std::pair<Place, LightLevel>> dimmed = {{first, first.patch->light.levels.data()[first.index]}};
  if (dimmed.front().second == LightLevel(0)) return;
  set(first, {});
  for (std::size_t i = 0; i < dimmed.size(); ++i) {
    const Patch& patch = *dimmed[i].first.patch;
    const LightLevel lost = dimmed[i].second;
    patch.graph.for_each_neighbour(dimmed[i].first.index, [&](int link, int index) {
      const Place next = {patch.links.data()[link], index};
      if (next.patch == nullptr) return;
      const LightLevel level = next.patch->light.levels.data()[index];
      const LightLevel dependent = level * LightLevel(glm::lessThan(level, lost));
      if (dependent == LightLevel(0)) return;
      set(next, level - dependent);
      enqueue(next);
      dimmed.emplace_back(next, dependent);
    });
  }
}

LightLevel LightField::arriving_at(const Place& place) const {
  const Patch& patch = *place.patch;
  const bool is_hex = terrain_.lattice().has_plumb_rows();
  std::array<LightLevel, 3> brightest{};
  patch.graph.for_each_neighbour(place.index, [&](int link, int index) {
    const Patch* next = patch.links.data()[link];
    if (next == nullptr) return;
    const int apart = index ^ place.index;
    LightLevel& along = brightest[(apart & 0xf) != 0 ? 0 : is_hex || (apart & 0xf0) != 0 ? 1 : 2];
    along = glm::max(along, next->light.levels.data()[index]);
  });
  const auto& [a, b, c] = brightest;
  return {level_after(a.r, b.r, c.r), level_after(a.g, b.g, c.g), level_after(a.b, b.b, c.b)};
}

void LightField::spread() {
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (std::size_t i = 0; i < queue_.size(); ++i) {
    const Place place = queue_[i];
    Patch& patch = *place.patch;
    patch.queued.remove(place.index);
    const LightLevel was = patch.light.levels.data()[place.index];
    LightLevel level = patch.given.empty() ? was : glm::max(was, patch.given[std::size_t(place.index)]);
    if (patch.light.open.has(place.index)) level = glm::max(level, arriving_at(place));
    if (level == was) continue;
    set(place, level);
    if (std::max({level.r, level.g, level.b}) <= least_light_step) continue;
    patch.graph.for_each_neighbour(place.index, [&](int link, int index) {
      const ChunkKey& key = patch.graph.chunks()[std::size_t(link)];
      Patch& next = patch.links.data()[link] != nullptr ? *patch.links.data()[link] : add(key, read(key, false).open);
      if (next.light.open.has(index) && glm::any(glm::greaterThan(level, next.light.levels.data()[index])))
        enqueue({&next, index});
    });
  }
  queue_.clear();
  for (Patch* patch : changed_) patch->shared.reset();
}

void LightField::change(Patch& patch, Reading now) {
  const auto given_at = [](const std::vector<LightLevel>& given, int index) {
    return given.empty() ? LightLevel(0) : given[std::size_t(index)];
  };
  const Reading before = {std::exchange(patch.light.open, now.open), std::exchange(patch.given, std::move(now.given))};
  patch.shared.reset();
  for (int index = 0; index < chunk_cells; ++index) {
    if (before.open.has(index) == now.open.has(index) && given_at(before.given, index) == given_at(patch.given, index))
      continue;
    darken({&patch, index});
    enqueue({&patch, index});
  }
}

void LightField::update(const ChunkKey& key) {
  Reading now = read(key, true);
  const auto found = patches_.find(key);
  if (found == patches_.end() && now.given.empty()) return;
  Patch& patch = found != patches_.end() ? *found->second : add(key, now.open);
  change(patch, std::move(now));
  spread();
}

void LightField::keep_within(const Sphere& kept) {
  const auto beyond = [this, &kept](double margin) {
    std::vector<Patch*> found;
    for (const auto& [key, patch] : patches_) {
      if (kept.distance_to(patch->bounds.centre) > margin * patch->bounds.radius) found.push_back(patch.get());
    }
    return found;
  };
  for (Patch* patch : beyond(1)) {
    if (!patch->given.empty()) change(*patch, {patch->light.open, {}});
  }
  spread();
  // No light reaches these.
  for (Patch* patch : beyond(4)) erase(*patch);
}

std::vector<std::pair<ChunkKey, CellBox>> LightField::take_changed() {
  std::vector<std::pair<ChunkKey, CellBox>> boxes = std::exchange(erased_, {});
  for (Patch* patch : std::exchange(changed_, {})) boxes.emplace_back(patch->key(), std::exchange(patch->changed, {}));
  return boxes;
}

LightField::Snapshot LightField::snapshot(const Sphere& sphere) {
  Snapshot found;
  for (const auto& [key, area] : areas_) {
    if (!area.bounds.touches(sphere)) continue;
    for (Patch* patch : area.patches) {
      if (!patch->bounds.touches(sphere)) continue;
      std::shared_ptr<const ChunkLight>& copy = found[patch->key()] = patch->shared.lock();
      // Not made as one block, which the weak pointer would keep.
      if (!copy) patch->shared = copy = std::make_unique<const ChunkLight>(patch->light);
    }
  }
  return found;
}

glm::vec3 LightField::level_at(const Vec3& point) const {
  const Lattice& lattice = terrain_.lattice();
  if (patches_.empty() || !(glm::length(point) < lattice.ceiling())) return {};
  const Cell own = lattice.cell_at(point);
  glm::vec3 sum(0);
  float weights = 0;
  const auto include = [&](const Cell& cell, double reach) {
    const auto found = patches_.find(cell.chunk());
    if (found == patches_.end()) return false;
    const ChunkLight& light = found->second->light;
    const LightLevel level = light.levels.data()[cell.index()];
    if (!light.open.has(cell.index()) && level == LightLevel(0)) return false;
    const auto weight = float(std::max(reach - glm::distance(lattice.centre(cell), point) / lattice.cell_size(), 0.0));
    sum += glm::vec3(level) * weight;
    weights += weight;
    return true;
  };
  // Just over smooth ground, the nearest cell may be solid.
  const bool is_open = include(own, 1);
  if (is_open || (lattice.has_partial_cells() && holds(own.chunk()))) {
    for (const Cell& next : cells_around(lattice, own)) include(next, is_open ? 1 : 1.05);
  }
  return weights > 0 ? sum / (255 * weights) : glm::vec3(0);
}

}  // namespace terrella
