#include "voxel/edits/edit_tree.hpp"

#include <algorithm>

#include "voxel/lattice.hpp"

namespace terrella {

EditTree::EditTree(const Lattice& lattice, EditArchive* archive) : lattice_(lattice), archive_(archive) {
  if (archive_ == nullptr) return;
  for (const EditRecord& root : archive_->load_roots(lattice.root_level())) {
    roots_.push_back(root.key);
    entries_[root.key].record = root;
  }
}

const EditRecord* EditTree::find(const ChunkKey& key) {
  if (const auto found = entries_.find(key); found != entries_.end()) {
    found->second.used = true;
    return &found->second.record;
  }
  if (archive_ == nullptr || roots_.empty() || key.level >= lattice_.root_level()) return nullptr;
  const EditRecord* parent = find(key.parent());
  if (parent == nullptr || (parent->children >> key.octant() & 1) == 0) return nullptr;
  EditRecord loaded = archive_->load(key);
  return &(entries_[key].record = std::move(loaded));
}

bool EditTree::any_within(const Sphere& sphere) {
  if (roots_.empty()) return false;
  // The search starts at the level where a chunk and its neighbours hold the whole sphere. No chunk is narrower than
  // half its cells' nominal width.
  ChunkKey start = lattice_.cell_at(sphere.centre).chunk();
  while (start.level < lattice_.root_level() && lattice_.spacing(start.level) * chunk_size < 2.5 * sphere.radius)
    start = start.parent();
  std::vector<ChunkKey> open;
  if (start.level == lattice_.root_level() || !lattice_.contains(start)) {
    open = roots_;
  } else {
    if (find(start) != nullptr) open.push_back(start);
    for (const Neighbour& next : lattice_.neighbours(start)) {
      if (find(next.key) != nullptr) open.push_back(next.key);
    }
  }
  while (!open.empty()) {
    const ChunkKey key = open.back();
    open.pop_back();
    const Sphere bounds = lattice_.bounds(key);
    if (!bounds.touches(sphere)) continue;
    // Stopping at chunks much smaller than the sphere keeps the cost the same however many edits there are.
    if (key.level == 0 || bounds.radius < sphere.radius / 2) return true;
    const unsigned children = find(key)->children;
    for (int octant = 0; octant < 8; ++octant) {
      if ((children >> octant & 1) != 0) open.push_back(key.child(octant));
    }
  }
  return false;
}

void EditTree::prepare(const ChunkKey& key) {
  for (ChunkKey above = key; archive_ != nullptr && above.level < lattice_.root_level(); above = above.parent())
    find(above);
}

EditTree::Entry& EditTree::change(const ChunkKey& key) {
  if (!entries_.contains(key)) {
    if (key.level == lattice_.root_level()) {
      roots_.push_back(key);
    } else {
      change(key.parent()).record.children |= std::uint8_t(1 << key.octant());
    }
  }
  if (archive_ != nullptr) unsaved_.insert(key);
  Entry& entry = entries_[key];
  entry.record.key = key;
  return entry;
}

Overlay& EditTree::modify(const ChunkKey& key) {
  std::shared_ptr<const Overlay>& overlay = change(key).record.overlay;
  // Dropping a copy of the pointer orders this thread after any other that has dropped its snapshot.
  const bool is_unshared = std::shared_ptr(overlay).use_count() == 2;
  if (!is_unshared) overlay = overlay ? std::make_shared<Overlay>(*overlay) : std::make_shared<Overlay>();
  return const_cast<Overlay&>(*overlay);
}

std::vector<ChunkKey> EditTree::prune(const ChunkKey& key) {
  std::vector<ChunkKey> below;
  const auto found = entries_.find(key);
  const auto add_children = [&below](EditRecord& record) {
    const unsigned children = std::exchange(record.children, 0);
    for (int octant = 0; octant < 8; ++octant) {
      if ((children >> octant & 1) != 0) below.push_back(record.key.child(octant));
    }
  };
  if (found != entries_.end()) add_children(found->second.record);
  for (std::size_t done = 0; done < below.size();) add_children(entries_.extract(below[done++]).mapped().record);
  return below;
}

std::vector<ChunkKey> EditTree::edited_chunks() const {
  std::vector<ChunkKey> keys;
  for (const auto& [key, entry] : entries_) {
    if (key.level == 0) keys.push_back(key);
  }
  return keys;
}

std::vector<EditRecord> EditTree::take_unsaved(std::uint64_t batch) {
  std::vector<EditRecord> records;
  for (const ChunkKey& key : unsaved_) {
    Entry& entry = entries_[key];
    entry.batch = batch;
    records.push_back(entry.record);
  }
  unsaved_.clear();
  return records;
}

void EditTree::forget_saved(std::uint64_t batch) {
  absl::erase_if(entries_, [&](auto& item) {
    auto& [key, entry] = item;
    const bool idle = !std::exchange(entry.used, false);
    return idle && entry.batch <= batch && key.level < lattice_.root_level() && !unsaved_.contains(key);
  });
}

}  // namespace terrella
