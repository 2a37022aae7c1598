#pragma once

#include <shared_mutex>
#include <vector>

#include "voxel/edits/overlay.hpp"

namespace terrella {

/// What is kept about a chunk that was edited, or that has such a descendant. A copy is a snapshot for any thread.
struct EditRecord {
  ChunkKey key;
  std::shared_ptr<const Overlay> overlay;  ///< Null for no difference.
  std::uint8_t children = 0;               ///< A bit for each octant that has a record.
};

inline bool has_octant(unsigned children, int octant) { return (children >> octant & 1) != 0; }

/// Where records that have left memory come back from. The caller takes over their overlays, and may change them.
/// Thread-safe.
class EditArchive {
 public:
  virtual ~EditArchive() = default;
  /// The records of the root level. Throws Error if one is missing or damaged.
  virtual std::vector<EditRecord> load_roots(int level) = 0;
  /// A record that its parent lists. Throws Error if it is missing or damaged.
  virtual EditRecord load(const ChunkKey& key) = 0;

  /// Whether a chunk's record, and what else is stored there, can be read with no wait for a network. If not,
  /// `wanted` has it fetched meanwhile.
  virtual bool is_at_hand(const ChunkKey& /*key*/, bool /*wanted*/) { return true; }
};

/// An archive for jobs, which may outlive it. Thread-safe.
class LentArchive {
 public:
  explicit LentArchive(EditArchive* archive) : archive_(archive) {}

  /// The record of `top`, which must have one, and those on the way from there down to a descendant. None if one is
  /// damaged, or if the archive has been taken back.
  std::vector<EditRecord> load_path(const ChunkKey& top, const ChunkKey& bottom) const;
  /// Waits for any job that is reading.
  void take_back();

 private:
  mutable std::shared_mutex mutex_;
  EditArchive* archive_;
};

}  // namespace terrella
