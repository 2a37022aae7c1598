#include "session/terrain_replica.hpp"

#include <algorithm>
#include <terrella/core/error.hpp>

#include "store/codec.hpp"
#include "voxel/edits/brush.hpp"

namespace terrella {
namespace {

constexpr std::size_t largest_writes = 5 * chunk_cells;

bool is_sendable(const Brush& brush, const Terrain& terrain) {
  try {
    validate(brush, terrain);
    return is_portable(brush);
  } catch (const UsageError&) {
    return false;
  }
}

}  // namespace

void TerrainReplica::restart() {
  pending_.clear();
  shown_.assign(1, {});
  while (!confirmed_.empty()) show(ChunkKey(confirmed_.begin()->first));
  shown_.clear();
  wrong_.clear();
  complete_ = false;
  const std::vector<ChunkKey> edited = terrain_.edits().edited_chunks();
  doubted_ = {edited.begin(), edited.end()};
}

// The server has no record of it, or it would have sent that first.
void TerrainReplica::clear_if_doubted(const ChunkKey& key) {
  if (doubted_.erase(key) > 0 && terrain_.edits().find(key) != nullptr) take_overlay(key, {});
}

void TerrainReplica::clear_doubts_within(std::span<const WireSphere> known) {
  for (const ChunkKey& key : std::vector(doubted_.begin(), doubted_.end())) {
    const auto holds_it = [bounds = terrain_.lattice().bounds(key)](const WireSphere& place) {
      return glm::distance(bounds.centre, place.centre) + bounds.radius < place.radius;
    };
    if (std::ranges::any_of(known, holds_it)) clear_if_doubted(key);
  }
}

void TerrainReplica::predict(Edit edit) {
  for (const ChunkWrites& writes : edit.chunks) confirmed_.try_emplace(writes.key, terrain_.chunk(writes.key));
  terrain_.apply(edit);
  pending_.push_back(std::move(edit));
}

const Chunk& TerrainReplica::confirmed(const ChunkKey& key) {
  const auto found = confirmed_.find(key);
  return found != confirmed_.end() ? found->second : terrain_.chunk(key);
}

bool TerrainReplica::receive(const TerrainUpdate& update) {
  std::optional<Brush> brush;
  shown_.assign(1, {});
  for (const ChunkChange& change : update.changes) {
    if (change.brush && !shown_.back().empty()) shown_.emplace_back();
    if (change.brush && !is_sendable(brush.emplace(change.brush->brush), terrain_)) return false;
    if (!terrain_.lattice().contains(change.where.key) || !take_change(change, brush)) return false;
    if (terrain_.edits().records_in_memory() > most_records) return false;
  }
  if (update.known) clear_doubts_within(*update.known);
  const std::uint64_t judged = std::uint64_t{update.accepted} + update.refused;
  if (judged > pending_.size()) return false;
  for (std::uint64_t i = 0; i < judged; ++i, pending_.pop_front()) {
    for (const ChunkWrites& writes : pending_.front().chunks) to_show_.insert(writes.key);
  }
  for (const ChunkKey& key : std::exchange(to_show_, {})) show(key);
  counts_.accepted += update.accepted;
  counts_.refused += update.refused;
  counts_.queries += update.queries;
  complete_ = update.complete;
  return true;
}

bool TerrainReplica::take_overlay(const ChunkKey& key, const Bytes& data) {
  const std::optional<Overlay> overlay = decode_overlay(data);
  if (!overlay) return false;
  wrong_.erase(key);
  doubted_.erase(key);
  if (const auto found = confirmed_.find(key); found != confirmed_.end()) {
    found->second = apply_overlay(terrain_.generator().generate_chunk(key), *overlay);
    to_show_.insert(key);
    return true;
  }
  terrain_.replace(key, *overlay);
  // Predictions below a coarse chunk are forgotten with the rest of what was there.
  absl::erase_if(confirmed_, [&key](const auto& entry) {
    return entry.first.patch == key.patch && entry.first.index() >> int{key.level} == key.index();
  });
  return true;
}

bool TerrainReplica::take_change(const ChunkChange& change, const std::optional<Brush>& brush) {
  const ChunkKey& key = change.where.key;
  if (change.form == ChunkChange::Form::overlay) return take_overlay(key, change.data);
  if (key.level != 0) return false;
  clear_if_doubted(key);

  ChunkWrites writes = {key, {}};
  if (change.form == ChunkChange::Form::brush && brush) {
    writes = resolve_in(terrain_, *brush, key, confirmed(key));
  } else if (change.form == ChunkChange::Form::writes) {
    std::optional<Edit> edit = decode_edit(change.data, largest_writes);
    if (!edit || edit->chunks.size() != 1) return false;
    writes.cells = std::move(edit->chunks[0].cells);
  } else if (change.form == ChunkChange::Form::check) {
    ++counts_.compared;
  } else {
    return false;
  }

  if (const auto found = confirmed_.find(key); found != confirmed_.end()) {
    found->second = found->second.with(writes.cells);
    to_show_.insert(key);
  } else if (!writes.cells.empty()) {
    show(std::move(writes));
  }
  if (std::uint32_t(confirmed(key).hash()) != change.hash && wrong_.insert(key).second) ++counts_.mismatched;
  return true;
}

void TerrainReplica::show(const ChunkKey& key) {
  const auto found = confirmed_.find(key);
  if (found == confirmed_.end()) return;
  Chunk wanted = found->second;
  bool is_pending = false;
  for (const Edit& edit : pending_) {
    const auto writes = std::ranges::find(edit.chunks, key, &ChunkWrites::key);
    if (writes == edit.chunks.end()) continue;
    wanted = wanted.with(writes->cells);
    is_pending = true;
  }
  if (!is_pending) confirmed_.erase(found);

  ChunkWrites difference = terrain_.difference(key, wanted);
  if (!difference.cells.empty()) show(std::move(difference));
}

void TerrainReplica::show(ChunkWrites writes) {
  Edit edit = {{std::move(writes)}};
  terrain_.apply(edit);
  shown_.back().chunks.push_back(std::move(edit.chunks[0]));
}

std::vector<WireKey> TerrainReplica::take_wrong() {
  std::vector<WireKey> keys;
  while (!wrong_.empty() && keys.size() < most_keys) keys.push_back({wrong_.extract(wrong_.begin()).value()});
  return keys;
}

}  // namespace terrella
