#pragma once

#include <deque>

#include "voxel/terrain/terrain.hpp"

namespace terrella {

/// Finds where the land has been changed, from the tree of edits, a few records at a time. However much has been built,
/// it gives a bounded number of sites: each then stands for a wider area.
class SiteSurvey {
 public:
  static constexpr std::size_t most_sites = 256;

  /// The terrain must outlive it.
  explicit SiteSurvey(Terrain& terrain) : terrain_(terrain) {}

  /// Starts afresh, unless it is under way or nothing has changed since it last began.
  void begin();
  /// Call once a tick. An area that has a damaged record is left out.
  void advance();

  /// Of the last that was finished.
  const std::vector<Vec3>& sites() const { return sites_; }
  /// How many have been finished.
  std::uint64_t revision() const { return revision_; }

 private:
  void visit();

  Terrain& terrain_;
  /// For each area that is left, the chunks in which its one site is still to be looked for.
  std::deque<std::vector<ChunkKey>> areas_;
  std::vector<Vec3> found_;
  std::vector<Vec3> sites_;
  std::optional<std::uint64_t> edit_hash_;
  bool is_under_way_ = false;
  std::uint64_t revision_ = 0;
};

}  // namespace terrella
