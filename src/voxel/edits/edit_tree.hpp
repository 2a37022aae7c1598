#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <vector>

#include "voxel/edits/overlay.hpp"

namespace terrella {

class Lattice;

/// What is kept about a chunk that was edited, or that has such a descendant. A copy is a snapshot for any thread.
struct EditRecord {
  ChunkKey key;
  std::shared_ptr<const Overlay> overlay;  ///< Null for no difference.
  std::uint8_t children = 0;               ///< A bit for each octant that has a record.
};

/// Where records that have left memory come back from. The tree takes over their overlays, and may change them.
class EditArchive {
 public:
  virtual ~EditArchive() = default;
  /// The records of the root level. Throws Error if one is missing or damaged.
  virtual std::vector<EditRecord> load_roots(int level) = 0;
  /// A record that its parent lists. Throws Error if it is missing or damaged.
  virtual EditRecord load(const ChunkKey& key) = 0;
};

/// Every edit to a planet, as a sparse octree of overlays. A record lists its children, so learning that a place is
/// untouched needs no search of the archive, and opening one reads the roots alone. Not thread-safe.
class EditTree {
 public:
  /// With no archive, every record stays in memory.
  EditTree(const Lattice& lattice, EditArchive* archive);

  /// Valid until the tree is next used.
  const EditRecord* find(const ChunkKey& key);
  /// Whether an edited chunk of level 0 may touch a sphere.
  bool any_within(const Sphere& sphere);

  /// Brings a chunk's record and those of its ancestors into memory, so that `modify` cannot fail.
  void prepare(const ChunkKey& key);
  /// A prepared chunk's overlay, to be changed at once. Snapshots keep what they had. Adds any ancestors that it lacks.
  Overlay& modify(const ChunkKey& key);
  /// Removes the records below a chunk, in a tree with no archive, and returns their keys.
  std::vector<ChunkKey> prune(const ChunkKey& key);
  /// Those of level 0 whose records are in memory.
  std::vector<ChunkKey> edited_chunks() const;
  /// The chunks of the root level that have records.
  const std::vector<ChunkKey>& roots() const { return roots_; }

  /// The records changed since the last call. They stay in memory until `forget_saved` names this batch or a later one.
  std::vector<EditRecord> take_unsaved(std::uint64_t batch);
  /// Drops the records that the archive now holds, but for those used since the last call.
  void forget_saved(std::uint64_t batch);
  std::size_t records_in_memory() const { return entries_.size(); }

 private:
  struct Entry {
    EditRecord record;
    std::uint64_t batch = 0;  ///< The one that saves it.
    bool used = true;
  };

  Entry& change(const ChunkKey& key);

  const Lattice& lattice_;
  EditArchive* archive_;
  absl::flat_hash_map<ChunkKey, Entry> entries_;
  absl::flat_hash_set<ChunkKey> unsaved_;
  std::vector<ChunkKey> roots_;
};

}  // namespace terrella
