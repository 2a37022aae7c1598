#pragma once

#include "world/falling/ground_chunks.hpp"

namespace terrella {

/// Finds what nothing holds up. It goes a row at a time, lowest first, so that sound ground is shown to be so in a few
/// dozen steps. It keeps its memory between calls.
///
/// Cells hold each other up through their faces. Foliage holds up no trunk, or no tree in a forest could be felled.
class SupportSearch {
 public:
  /// Both must outlive it.
  SupportSearch(const Lattice& lattice, GroundChunks& chunks) : lattice_(lattice), chunks_(chunks) {}

  /// Call after any edit.
  void forget() { ++round_; }
  /// All that is joined to a cell, if none of it is anchored; otherwise nothing. What it has found to be held, and what
  /// it has given, is passed over until `forget`. `as_tree` looks only for a trunk that stands on nothing.
  std::vector<Cell> unsupported_at(GroundChunk& chunk, int index, bool as_tree);

  /// In rows, for the caller to clear.
  int work = 0;

 private:
  /// Sets `found_`, and returns whether that is held.
  bool is_held(const GroundRun& start, bool is_trunk);
  void add_foliage();
  /// Adds the foliage beside some runs, from `first` on, that has not been seen.
  void grow_into_foliage(std::vector<GroundRun>& runs, std::size_t& first);

  const Lattice& lattice_;
  GroundChunks& chunks_;
  std::uint64_t round_ = 1;
  std::uint64_t search_ = 0;
  std::vector<GroundRun> found_;
  std::vector<std::pair<double, std::size_t>> open_;  ///< A heap of places in `found_`, by depth.
};

}  // namespace terrella
