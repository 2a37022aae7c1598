#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <optional>

#include "base/use_mark.hpp"
#include "voxel/edits/edit_archive.hpp"

namespace terrella {

/// Every edit to a planet, as a sparse octree of overlays. A record lists its children, so learning that a place is
/// untouched needs no search of the archive, and opening one reads the roots alone.
///
/// Its const members never read the archive, and several threads may call them while none calls any other.
class EditTree {
 public:
  /// What is known of a chunk without reading the archive. One that has no record has only `children`, which is 0.
  struct Known {
    const EditRecord* record = nullptr;    ///< If it is in memory.
    std::optional<std::uint8_t> children;  ///< As EditRecord's.
    std::optional<ChunkKey> to_load;       ///< What to read next, to learn more: the chunk's record, or an ancestor's.
  };

  /// With no archive, every record stays in memory.
  EditTree(int root_level, EditArchive* archive);
  EditTree(const EditTree&) = delete;
  EditTree& operator=(const EditTree&) = delete;
  ~EditTree() { lent_->take_back(); }

  Known peek(const ChunkKey& key) const;
  /// Reads the archive if it has to. Valid until the tree is next used.
  const EditRecord* find(const ChunkKey& key);
  /// The chunks of the root level that have records.
  const std::vector<ChunkKey>& roots() const { return roots_; }
  /// Those of level 0 whose records are in memory.
  std::vector<ChunkKey> edited_chunks() const;
  std::size_t records_in_memory() const { return entries_.size(); }

  /// Brings a chunk's record and those of its ancestors into memory, so that `modify` cannot fail.
  void prepare(const ChunkKey& key);
  /// A prepared chunk's overlay, to be changed at once. Snapshots keep what they had. Adds any ancestors that it lacks.
  Overlay& modify(const ChunkKey& key);
  /// Removes the records below a chunk, in a tree with no archive, and returns their keys.
  std::vector<ChunkKey> prune(const ChunkKey& key);

  /// The records changed since the last call. They stay in memory until `forget_saved` names this batch or a later one.
  std::vector<EditRecord> take_unsaved(std::uint64_t batch);
  /// Drops the records that the archive now holds, but for those used since the last call.
  void forget_saved(std::uint64_t batch);

  /// Another program has changed a stored record, which now has these children. Any that were added here stay.
  void reread(const ChunkKey& key, std::uint8_t children);
  /// As EditArchive's.
  bool is_at_hand(const ChunkKey& key, bool wanted = true) const {
    return archive_ == nullptr || archive_->is_at_hand(key, wanted);
  }

  // To have a job read records, note the epoch, lend it the archive, and adopt what it brings.

  std::shared_ptr<const LentArchive> lend_archive() const { return lent_; }
  /// Changes whenever a record that was modified leaves memory.
  std::uint64_t epoch() const { return epoch_; }
  /// Does nothing if the epoch has changed, since the records may then be out of date.
  void adopt(std::vector<EditRecord> records, std::uint64_t epoch_before_reading);

 private:
  struct Entry {
    EditRecord record;
    std::uint64_t batch = 0;  ///< The one that saves it, or 0 if it is as it was read.
    UseMark used;
  };

  std::optional<std::uint8_t> known_children(const ChunkKey& key) const;
  void keep(EditRecord record);
  EditRecord& record_to_change(const ChunkKey& key);

  int root_level_;
  EditArchive* archive_;
  std::shared_ptr<LentArchive> lent_;
  absl::flat_hash_map<ChunkKey, Entry> entries_;
  /// Of records that have left memory, so that the untouched chunks around them are still known to be.
  absl::flat_hash_map<ChunkKey, std::uint8_t> children_of_dropped_;
  absl::flat_hash_set<ChunkKey> unsaved_;
  std::vector<ChunkKey> roots_;
  std::uint64_t epoch_ = 0;
};

}  // namespace terrella
