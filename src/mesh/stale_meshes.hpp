#pragma once

#include <absl/container/flat_hash_set.h>

#include "mesh/detail_tree.hpp"

namespace terrella {

/// The meshes that edits have changed, whether or not they are drawn.
class StaleMeshes {
 public:
  using MeshPortion = DetailTree::MeshPortion;
  /// For each mesh, whether all of it has changed, or only its seams.
  using Changes = absl::flat_hash_map<ChunkKey, MeshPortion>;

  /// The lattice must outlive it. `on_stale` hears of each mesh when it is first marked.
  StaleMeshes(const Lattice& lattice, std::function<void(const ChunkKey&)> on_stale)
      : lattice_(lattice), on_stale_(std::move(on_stale)) {}

  /// Marks every mesh of a chunk's level that reads some of its cells.
  void mark_readers(const ChunkKey& key, const CellBox& cells);
  bool contains(const ChunkKey& key) const { return changes_.contains(key); }
  bool empty() const { return changes_.empty(); }
  /// Leaves none marked.
  Changes take();

 private:
  void mark(const ChunkKey& key, MeshPortion changed);

  const Lattice& lattice_;
  std::function<void(const ChunkKey&)> on_stale_;
  Changes changes_;
  /// Chunks whose neighbours have been marked, each with the faces that its body's and its seams' margins crossed.
  absl::flat_hash_set<std::tuple<ChunkKey, unsigned, unsigned>> spread_;
};

}  // namespace terrella
