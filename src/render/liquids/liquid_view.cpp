#include "render/liquids/liquid_view.hpp"

#include "base/stopwatch.hpp"
#include "render/liquids/liquid_mesh.hpp"
#include "world/world_state.hpp"

namespace terrella {

class LiquidView::Meshes final : TerrainObserver {
 public:
  struct Entry {
    Sphere bounds;
    LiquidMesh mesh{};
    bool is_near = false;
    bool is_stale = true;
    double made_at = -1e3;
  };

  explicit Meshes(WorldState& world) : world_(world), lattice_(world.lattice()), mesher_(world) {
    world_.terrain().add_observer(*this);
  }
  Meshes(const Meshes&) = delete;
  Meshes& operator=(const Meshes&) = delete;
  ~Meshes() override { world_.terrain().remove_observer(*this); }

  void update(const Vec3& eye, double now, double budget) {
    // In cells, and seconds.
    constexpr double near_range = 150;
    constexpr double shortest_wait = 1.0 / 15;
    const Stopwatch clock;
    follow_store(eye);
    for (const ChunkKey& key : std::exchange(edited_, {})) make_stale(key, false);
    std::vector<std::pair<double, ChunkKey>> due;
    for (auto& [key, entry] : entries) {
      const double distance = std::max(entry.bounds.distance_to(eye) / lattice_.cell_size(), 0.0);
      const bool is_near = distance < near_range * (entry.is_near ? 1.15 : 1);
      entry.is_stale = std::exchange(entry.is_near, is_near) != is_near || entry.is_stale;
      const double lateness = (now - entry.made_at) / (shortest_wait * (1 + distance / 50));
      if (entry.is_stale && lateness >= 1) due.emplace_back(-lateness, key);
    }
    std::ranges::sort(due);
    for (const auto& [lateness, key] : due) {
      world_.liquids().chunks().tidy();
      Entry& entry = entries.at(key);
      const bool is_wanted = has_liquid_near(key);
      entry.mesh = !is_wanted ? LiquidMesh() : entry.is_near ? mesher_.near(key) : mesher_.far(key);
      entry.is_stale = false;
      entry.made_at = now;
      if (!is_wanted) entries.erase(key);
      if (clock.seconds() > budget) break;
    }
  }

  absl::flat_hash_map<ChunkKey, Entry> entries;
  std::set<ChunkKey> changed;

 private:
  struct Area {
    std::uint64_t changes = 0;
    std::map<ChunkKey, std::uint64_t> hashes;
  };

  void cells_changed(const ChunkKey& key, const CellBox& /*cells*/) override {
    if (key.level == 0 && !entries.empty()) edited_.push_back(key);
  }

  bool has_liquid_near(const ChunkKey& key) const {
    const auto has_liquid = [this](const ChunkKey& other) {
      const auto area = areas_.find(other.ancestor(area_level));
      return area != areas_.end() && area->second.hashes.contains(other);
    };
    return has_liquid(key) || std::ranges::any_of(lattice_.neighbours(key), has_liquid, &Neighbour::key);
  }

  // Those whose meshes read a chunk. A pole is in the meshes around it.
  void make_stale(const ChunkKey& read, bool adds) {
    changed.insert(read);
    std::vector<Neighbour> around = lattice_.neighbours(read);
    around.push_back({read, {}});
    for (const auto& [key, side] : around) {
      if (const auto found = entries.find(key); found != entries.end()) {
        found->second.is_stale = true;
      } else if (adds && lattice_.extent(key) == Int3(chunk_size)) {
        entries[key] = {lattice_.bounds(key)};
      }
    }
  }

  void follow_store(const Vec3& eye) {
    LiquidStore& store = world_.liquids().store();
    if (store.hash() == hash_ && glm::distance(eye, eye_) < 128 * lattice_.cell_size()) return;
    std::map<ChunkKey, Area> before = std::exchange(areas_, {});
    std::size_t count = 0;
    for (const auto& [key, changes] : store.areas_in_sight(lattice_, eye)) {
      if (count > LiquidStore::most_in_sight) break;
      Area& area = areas_[key] = std::move(before[key]);
      before.erase(key);
      if (std::exchange(area.changes, changes) != changes) {
        std::map<ChunkKey, std::uint64_t> old = std::exchange(area.hashes, {});
        for (const auto& [chunk, piece] : store.pieces_in(key)) {
          area.hashes.emplace_hint(area.hashes.end(), chunk, piece.hash);
          if (const auto was = old.extract(chunk); !was || was.mapped() != piece.hash) make_stale(chunk, true);
        }
        for (const auto& [chunk, hash] : old) make_stale(chunk, false);
      }
      count += area.hashes.size();
    }
    for (const auto& [key, area] : before) {
      for (const auto& [chunk, hash] : area.hashes) make_stale(chunk, false);
    }
    hash_ = store.hash();
    eye_ = eye;
  }

  WorldState& world_;
  const Lattice& lattice_;
  LiquidMesher mesher_;
  std::map<ChunkKey, Area> areas_;
  std::vector<ChunkKey> edited_;
  // When it last looked at the store.
  std::uint64_t hash_ = 0;
  Vec3 eye_{};
};

LiquidView::LiquidView(WorldState& world) : world_(world), rivers_(world.generator(), world.lattice().cell_size()) {}
LiquidView::~LiquidView() = default;

void LiquidView::update(const Vec3& eye, double now, double budget) {
  rivers_.update(eye);
  if (!meshes_ && !world_.liquids().store().empty()) meshes_ = std::make_unique<Meshes>(world_);
  if (meshes_) meshes_->update(eye, now, budget);
}

std::set<ChunkKey> LiquidView::take_changed() {
  return meshes_ ? std::exchange(meshes_->changed, {}) : std::set<ChunkKey>();
}

std::vector<LiquidInfo> LiquidView::looks() const {
  std::vector<LiquidInfo> infos;
  for (const LiquidKind kind : world_.nature().kinds()) infos.push_back(world_.nature()[kind]);
  return infos;
}

std::size_t LiquidView::look_of(LiquidKind kind) const {
  const std::vector<LiquidKind>& kinds = world_.nature().kinds();
  return std::size_t(std::ranges::find(kinds, kind) - kinds.begin()) % kinds.size();
}

std::optional<LiquidView::Immersion> LiquidView::immersion(const Vec3& eye) const {
  const Lattice& lattice = world_.lattice();
  const LiquidSample liquid = world_.liquids().at(eye);
  const double level = glm::length(eye) + liquid.depth - lattice.radius();
  const double sinking = world_.generator().sinking_at(level / lattice.cell_size()) * lattice.cell_size();
  return liquid.depth > sinking ? std::optional(Immersion{look_of(liquid.kind), level - sinking}) : std::nullopt;
}

void LiquidView::collect(const Vec3& eye, double pixel_angle, const std::function<bool(const Sphere&)>& is_seen,
                         std::vector<LiquidVertex>& vertices, std::vector<std::uint32_t>& indices) const {
  rivers_.collect(eye, pixel_angle, is_seen, vertices, indices);
  if (!meshes_) return;
  for (const auto& [key, entry] : meshes_->entries) {
    if (entry.mesh.indices.empty() || !is_seen({entry.bounds.centre - eye, 1.3 * entry.bounds.radius})) continue;
    for (const std::uint16_t index : entry.mesh.indices) indices.push_back(std::uint32_t(vertices.size()) + index);
    for (const auto& [position, normal, kind] : entry.mesh.points)
      vertices.push_back({position - eye, {normal, float(look_of(kind))}});
  }
}

}  // namespace terrella
