#pragma once

#include <set>

#include "voxel/cell_mask.hpp"
#include "voxel/lattice.hpp"
#include "world/layers/layer.hpp"

namespace terrella {

/// The cells that some work is waiting for, under two headings, with the lowest chunks first. Each chunk's are saved as
/// a record, and all are read when they are first needed. One that is damaged, which `check` reports, only sleeps.
/// In a fleet, it has only those of this server's land.
class CellMarks final : public Layer {
 public:
  using Marks = std::array<CellMask, 2>;
  /// A chunk's distance from the planet's centre, in cells, and the chunk.
  using Rank = std::pair<std::int64_t, ChunkKey>;

  /// The backing and the lattice must outlive it. Its records' names start with the prefix.
  CellMarks(const Backing& backing, const Lattice& lattice, std::string prefix)
      : backing_(backing), lattice_(lattice), prefix_(std::move(prefix)) {}

  const std::map<Rank, Marks>& all();
  Rank rank_of(const ChunkKey& key) const;
  void add(const Rank& rank, std::size_t heading, const CellMask& cells);
  void remove(const Rank& rank, std::size_t heading, const CellMask& cells);
  void clear(const Rank& rank);
  /// The territory has changed, and all that it had is in a batch.
  void follow_territory(const Regions& gained);

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;

 private:
  void load(const std::function<bool(const ChunkKey&)>& is_wanted);

  const Backing& backing_;
  const Lattice& lattice_;
  std::string prefix_;
  bool is_loaded_ = false;
  std::map<Rank, Marks> marks_;
  std::set<Rank> unsaved_;
};

}  // namespace terrella
