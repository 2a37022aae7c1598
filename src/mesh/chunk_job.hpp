#pragma once

#include "mesh/dressing/dressing.hpp"
#include "mesh/edit_snapshot.hpp"
#include "mesh/natural_samples.hpp"

namespace terrella {

/// All that is needed to mesh one chunk as it was when this was made. Made on the terrain's thread; run on any.
///
/// A job generates the samples that it reads and lays the edits over them. So it waits for no neighbour to load, and
/// far terrain takes no memory but its meshes.
class ChunkJob {
 public:
  struct Result {
    Filling filling = Filling::mixed;
    ProtoMesh mesh;
    NaturalSamples samples;                ///< Only from `remesh`.
    std::unique_ptr<const Chunk> natural;  ///< Only from `run`, at level 0, if it had to generate them.
    bool glows = false;                    ///< Only from a dressed one, at level 0: whether any cell that it read does.
    std::shared_ptr<const ParentSamples> handed_down{};
  };

  /// `near_edits` may be false if no edit is known to be near the chunk, which saves looking.
  ChunkJob(Terrain& terrain, const ChunkKey& key, bool near_edits = true);
  /// Adds to a snapshot that several jobs share. None of them may run until all are made.
  ChunkJob(Terrain& terrain, const ChunkKey& key, const std::shared_ptr<EditSnapshot>& edits);

  void dress(Dressing dressing) { dressing_ = std::move(dressing); }
  /// Has `run` take its seams from its parent's samples, unless those are null, and keep its own for its children.
  void inherit(std::shared_ptr<const ParentSamples> of_parent, bool hands_down) {
    of_parent_ = std::move(of_parent);
    hands_down_ = hands_down;
  }

  /// Meshes the chunk and its seams, unless the generator's bounds prove that there is nothing to see.
  Result run() const;
  /// The same, for a chunk that is likely to be edited again. It uses the samples that it is given, and makes the rest.
  Result remesh(const NaturalSamples& known, bool with_seams) const;
  /// The samples of the chunk's `mesh_region` or `seam_region`, edits included.
  void gather(const Region& region, Block& block) const;

 private:
  void add_edits(Block& block) const;
  /// Takes the untouched samples of its own level, and the edited ones of its parent's.
  void finish(Block& block, Block* parent, Result& result) const;

  std::shared_ptr<const PlanetParts> parts_;
  ChunkKey key_;
  std::shared_ptr<const EditSnapshot> edits_;  ///< Null if the mesh reads none.
  std::optional<Dressing> dressing_;
  std::shared_ptr<const ParentSamples> of_parent_;
  bool hands_down_ = false;
};

/// Whether a chunk or one of its neighbours holds an edit, at its own level or a finer one.
bool is_near_edits(Terrain& terrain, const ChunkKey& key);

}  // namespace terrella
