#include "voxel/edits/edit_archive.hpp"

#include <mutex>
#include <terrella/core/error.hpp>

namespace terrella {

std::vector<EditRecord> LentArchive::load_path(const ChunkKey& top, const ChunkKey& bottom) const try {
  const std::shared_lock lock(mutex_);
  if (archive_ == nullptr) return {};
  std::vector<EditRecord> path = {archive_->load(top)};
  for (int level = top.level - 1; level >= bottom.level; --level) {
    const ChunkKey next = bottom.ancestor(level);
    if (!has_octant(path.back().children, next.octant())) break;
    path.push_back(archive_->load(next));
  }
  return path;
} catch (const Error&) {
  // Whoever needs the record meets the same fault, and can report it.
  return {};
}

void LentArchive::take_back() {
  const std::scoped_lock lock(mutex_);
  archive_ = nullptr;
}

}  // namespace terrella
