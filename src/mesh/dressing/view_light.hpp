#pragma once

#include <absl/container/flat_hash_set.h>

#include "mesh/dressing/dressing.hpp"
#include "mesh/stale_meshes.hpp"

namespace terrella {

/// Keeps the light of the cells around an eye up to date, and marks the meshes that it changes.
///
/// It learns of glowing cells from edits, from the meshes that meet them, and by looking through what has been built
/// further off, so that a town is lit before it is near.
class ViewLight {
 public:
  /// In cells. shaders/lighting.glsl fades the light out before there.
  static constexpr double range = 700;

  /// Both must outlive it.
  ViewLight(Terrain& terrain, StaleMeshes& stale) : terrain_(terrain), stale_(stale), field_(terrain) {}

  void set_other_shine(LightField::OtherShine shine) { field_.other_shine = std::move(shine); }
  /// For a chunk whose cells have changed. It does not use the terrain.
  void note_edit(const ChunkKey& key) { edited_.insert(key); }
  /// The same, for what else shines in it.
  void note_other_shine(const ChunkKey& key);
  /// For a chunk of level 0 whose mesh has met a glowing cell.
  void note_glow(const ChunkKey& key);
  /// Takes in all edits.
  void update(const Vec3& eye);
  /// Goes on looking further off, for about so many seconds. It may read the store.
  void search(double budget);
  bool is_settled() const { return edited_.empty() && unvisited_.empty() && found_.empty(); }

  Dressing dressing_for(const ChunkKey& key, const Sphere& bounds);
  /// As LightField's.
  glm::vec3 level_at(const Vec3& point) const { return field_.level_at(point); }

 private:
  bool is_in_range(const ChunkKey& key) const { return terrain_.lattice().bounds(key).touches(kept_); }
  void read(const ChunkKey& key);
  void visit(const ChunkKey& key);
  void mark_changed();

  Terrain& terrain_;
  StaleMeshes& stale_;
  LightField field_;
  std::shared_ptr<const MaterialTraits> traits_;
  std::map<Material, MaterialInfo> own_materials_;  ///< That those were made from.
  Sphere kept_;
  absl::flat_hash_set<ChunkKey> edited_;
  absl::flat_hash_set<ChunkKey> read_;
  absl::flat_hash_set<ChunkKey> other_;  ///< In which something else shines, however far.
  std::vector<ChunkKey> unvisited_;      ///< Of the edit tree.
  std::vector<ChunkKey> found_;          ///< There, and yet to be read.
};

}  // namespace terrella
