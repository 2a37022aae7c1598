#pragma once

#include "world/layers/small_layers.hpp"
#include "world/liquids/flow_chunk.hpp"
#include "world/nature/nature_settings.hpp"

namespace terrella {

/// The headings of the liquids' CellMarks.
namespace flow_mark {
inline constexpr std::size_t awake = 0;    ///< It may be out of balance with a neighbour.
inline constexpr std::size_t stirred = 1;  ///< The body that it is part of may not be level.
}  // namespace flow_mark

/// Keeps the FlowChunks that are in use, in step with the terrain and the store. Nothing that is worked out from them
/// depends on which it happens to have.
class FlowChunks final : TerrainObserver {
 public:
  /// All must outlive it.
  FlowChunks(Terrain& terrain, LiquidStore& store, CellMarks& marks, const NatureSettings& settings, NoteLayer& notes);
  FlowChunks(const FlowChunks&) = delete;
  FlowChunks& operator=(const FlowChunks&) = delete;
  ~FlowChunks() override { terrain_.remove_observer(*this); }

  /// Of a chunk of the planet. Valid until `tidy`.
  FlowChunk& operator[](const ChunkKey& key);
  /// The same, or null if that would take a survey and `surveys_left` is used up.
  FlowChunk* find(const ChunkKey& key);
  /// Sets a chunk's links. False if it ran out of surveys.
  bool link(FlowChunk& chunk) { return chunk.links_epoch == epoch_ || relink(chunk); }

  /// Changes a cell, which wakes it. Call `commit` before anything else reads the world.
  void set(FlowChunk& chunk, int index, int fill, std::uint8_t slot) {
    chunk.put(index, fill, slot);
    chunk.changed.add(index);
    if (!std::exchange(chunk.is_changed, true)) changed_.push_back(&chunk);
  }
  /// Marks the cells that have been set as awake, and returns how many chunks they are in.
  std::size_t wake_changed();
  /// Does that, and writes them to the store.
  void commit();

  /// The store has been given a new piece.
  void reread(const ChunkKey& key);
  /// Drops those of some regions. Nothing may be waiting for `commit`.
  void forget(const Regions& regions);
  /// Call between pieces of work. It drops those that are idle, or that were surveyed under other rules.
  void tidy();

  int surveys_left = INT_MAX;

 private:
  void cells_changed(const ChunkKey& key, const CellBox& cells) override;
  bool relink(FlowChunk& chunk);

  Terrain& terrain_;
  LiquidStore& store_;
  CellMarks& marks_;
  const NatureSettings& settings_;
  NoteLayer& notes_;
  absl::flat_hash_map<ChunkKey, std::unique_ptr<FlowChunk>> chunks_;
  std::vector<FlowChunk*> changed_;
  std::vector<FlowChunk*> unwritten_;
  std::uint64_t epoch_ = 1;
  std::size_t next_sweep_ = 0;
  // What they were surveyed under.
  bool flows_ = false;
  std::uint64_t regions_revision_ = 0;
};

}  // namespace terrella
