#include "world/liquids/flow_chunks.hpp"

namespace terrella {

FlowChunks::FlowChunks(Terrain& terrain, LiquidStore& store, CellMarks& marks, const NatureSettings& settings,
                       NoteLayer& notes)
    : terrain_(terrain), store_(store), marks_(marks), settings_(settings), notes_(notes) {
  terrain_.add_observer(*this);
}

FlowChunk& FlowChunks::operator[](const ChunkKey& key) {
  auto found = chunks_.find(key);
  if (found == chunks_.end()) {
    auto made = std::make_unique<FlowChunk>(terrain_.lattice(), marks_.rank_of(key));
    store_.read(key, made->cells);
    found = chunks_.emplace(key, std::move(made)).first;
  }
  FlowChunk& chunk = *found->second;
  if (!chunk.is_surveyed) chunk.survey(terrain_, settings_.rules().flow, notes_.protected_in(terrain_.lattice(), key));
  chunk.is_surveyed = chunk.is_used = true;
  return chunk;
}

FlowChunk* FlowChunks::find(const ChunkKey& key) {
  if (const auto found = chunks_.find(key); found == chunks_.end() || !found->second->is_surveyed) {
    if (surveys_left <= 0) return nullptr;
    --surveys_left;
  }
  return &(*this)[key];
}

bool FlowChunks::relink(FlowChunk& chunk) {
  chunk.links.clear();
  for (const ChunkKey& key : chunk.graph.chunks()) {
    chunk.links.push_back(find(key));
    if (chunk.links.back() == nullptr) return false;
  }
  chunk.links_epoch = epoch_;
  return true;
}

std::size_t FlowChunks::wake_changed() {
  const std::size_t count = changed_.size();
  for (FlowChunk* chunk : changed_) {
    marks_.add(chunk->rank, flow_mark::awake, std::exchange(chunk->changed, {}));
    chunk->is_changed = false;
    unwritten_.push_back(chunk);
  }
  changed_.clear();
  return count;
}

void FlowChunks::commit() {
  wake_changed();
  std::ranges::sort(unwritten_, {}, &FlowChunk::rank);
  unwritten_.erase(std::ranges::unique(unwritten_).begin(), unwritten_.end());
  for (; !unwritten_.empty(); unwritten_.pop_back()) store_.write(unwritten_.back()->key(), unwritten_.back()->cells);
}

void FlowChunks::reread(const ChunkKey& key) {
  if (const auto found = chunks_.find(key); found != chunks_.end()) {
    store_.read(key, found->second->cells);
    found->second->recount();
  }
}

void FlowChunks::forget(const Regions& regions) {
  absl::erase_if(chunks_, [&regions](const auto& entry) { return regions.contains(region_of(entry.first)); });
  ++epoch_;
}

void FlowChunks::cells_changed(const ChunkKey& key, const CellBox& /*cells*/) {
  if (const auto found = chunks_.find(key); found != chunks_.end()) {
    found->second->is_surveyed = false;
    ++epoch_;
  }
}

void FlowChunks::tidy() {
  constexpr std::size_t fewest = 768;
  const bool are_stale = flows_ != settings_.rules().flow || regions_revision_ != notes_.regions_revision();
  if (!are_stale && chunks_.size() <= std::max(next_sweep_, fewest)) return;
  commit();
  flows_ = settings_.rules().flow;
  regions_revision_ = notes_.regions_revision();
  absl::erase_if(chunks_,
                 [are_stale](auto& entry) { return !std::exchange(entry.second->is_used, false) || are_stale; });
  next_sweep_ = chunks_.size() + std::max(chunks_.size() / 2, fewest / 2);
  ++epoch_;
}

}  // namespace terrella
