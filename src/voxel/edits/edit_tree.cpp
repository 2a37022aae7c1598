#include "voxel/edits/edit_tree.hpp"

namespace terrella {
namespace {

// About two megabytes. Past it they are all forgotten, and read again as they are needed.
constexpr std::size_t most_dropped_records = 100'000;

// Other threads hold snapshots, and may drop one at any moment. `use_count` alone is a relaxed read, after which their
// last reads could still overlap our writes. Copying the pointer and dropping the copy synchronises with them.
bool is_only_owner(const std::shared_ptr<const Overlay>& overlay) {
  const std::shared_ptr<const Overlay> copy = overlay;  // NOLINT(performance-unnecessary-copy-initialization)
  return copy.use_count() == 2;
}

void append_children(const EditRecord& record, std::vector<ChunkKey>& keys) {
  for (int octant = 0; octant < 8; ++octant) {
    if (has_octant(record.children, octant)) keys.push_back(record.key.child(octant));
  }
}

}  // namespace

EditTree::EditTree(int root_level, EditArchive* archive)
    : root_level_(root_level), archive_(archive), lent_(std::make_shared<LentArchive>(archive)) {
  if (archive_ == nullptr) return;
  for (EditRecord& root : archive_->load_roots(root_level)) {
    roots_.push_back(root.key);
    keep(std::move(root));
  }
}

void EditTree::keep(EditRecord record) {
  children_of_dropped_.erase(record.key);
  Entry& entry = entries_[record.key];
  entry.record = std::move(record);
  entry.used.set();
}

EditTree::Known EditTree::peek(const ChunkKey& key) const {
  constexpr Known untouched = {.children = 0};
  if (const auto found = entries_.find(key); found != entries_.end()) {
    const Entry& entry = found->second;
    entry.used.set();
    return {.record = &entry.record, .children = entry.record.children};
  }
  if (archive_ == nullptr || roots_.empty()) return untouched;

  // The nearest ancestor whose children are known says whether the way down to the chunk is edited.
  if (const auto dropped = children_of_dropped_.find(key); dropped != children_of_dropped_.end())
    return {.children = dropped->second, .to_load = key};
  for (ChunkKey below = key; below.level < root_level_; below = below.parent()) {
    if (const std::optional<std::uint8_t> children = known_children(below.parent()))
      return has_octant(*children, below.octant()) ? Known{.to_load = below} : untouched;
  }
  return untouched;
}

std::optional<std::uint8_t> EditTree::known_children(const ChunkKey& key) const {
  if (const auto found = entries_.find(key); found != entries_.end()) return found->second.record.children;
  const auto dropped = children_of_dropped_.find(key);
  return dropped != children_of_dropped_.end() ? std::optional(dropped->second) : std::nullopt;
}

const EditRecord* EditTree::find(const ChunkKey& key) {
  Known known = peek(key);
  for (; known.to_load; known = peek(key)) keep(archive_->load(*known.to_load));
  return known.record;
}

std::vector<ChunkKey> EditTree::edited_chunks() const {
  std::vector<ChunkKey> keys;
  for (const auto& [key, entry] : entries_) {
    if (key.level == 0) keys.push_back(key);
  }
  return keys;
}

void EditTree::prepare(const ChunkKey& key) {
  if (archive_ == nullptr) return;
  for (ChunkKey above = key; above.level < root_level_; above = above.parent()) find(above);
}

// A new record is listed by its parent, which may have to be made too.
EditRecord& EditTree::record_to_change(const ChunkKey& key) {
  if (archive_ != nullptr) unsaved_.insert(key);
  if (const auto found = entries_.find(key); found != entries_.end()) return found->second.record;
  if (key.level == root_level_) {
    roots_.push_back(key);
  } else {
    record_to_change(key.parent()).children |= std::uint8_t(1 << key.octant());
  }
  keep({key});
  return entries_[key].record;
}

Overlay& EditTree::modify(const ChunkKey& key) {
  std::shared_ptr<const Overlay>& overlay = record_to_change(key).overlay;
  if (!overlay) {
    overlay = std::make_shared<Overlay>();
  } else if (!is_only_owner(overlay)) {
    overlay = std::make_shared<Overlay>(*overlay);
  }
  // Every overlay is made mutable. The pointer is const only for the sake of snapshots, and now there are none.
  return const_cast<Overlay&>(*overlay);
}

std::vector<ChunkKey> EditTree::prune(const ChunkKey& key) {
  const auto top = entries_.find(key);
  if (top == entries_.end()) return {};
  std::vector<ChunkKey> removed;
  append_children(top->second.record, removed);
  top->second.record.children = 0;
  // The list grows as it is walked, so it ends up with every descendant.
  for (std::size_t i = 0; i < removed.size(); ++i) {
    const auto node = entries_.extract(removed[i]);
    append_children(node.mapped().record, removed);
  }
  return removed;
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
  if (children_of_dropped_.size() > most_dropped_records) children_of_dropped_.clear();
  absl::erase_if(entries_, [&](auto& item) {
    auto& [key, entry] = item;
    const bool is_saved = entry.batch <= batch && !unsaved_.contains(key);
    if (entry.used.take() || !is_saved || key.level == root_level_) return false;
    children_of_dropped_[key] = entry.record.children;
    if (entry.batch != 0) ++epoch_;
    return true;
  });
}

void EditTree::reread(const ChunkKey& key, std::uint8_t children) {
  ++epoch_;
  if (const auto found = entries_.find(key); found != entries_.end()) {
    const std::uint8_t own = found->second.record.children;
    (found->second.record = archive_->load(key)).children |= own;
  } else if (key.level == root_level_) {
    keep(archive_->load(key));
    roots_.push_back(key);
  } else if (const auto dropped = children_of_dropped_.find(key); dropped != children_of_dropped_.end()) {
    dropped->second |= children;
  }
}

void EditTree::adopt(std::vector<EditRecord> records, std::uint64_t epoch_before_reading) {
  if (epoch_before_reading != epoch_) return;
  for (EditRecord& record : records) {
    if (!entries_.contains(record.key)) keep(std::move(record));
  }
}

}  // namespace terrella
