#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <set>

#include "voxel/cells_within.hpp"
#include "voxel/palette.hpp"
#include "world/layers/layer.hpp"

namespace terrella {

// The layers that are tables of a few rows. None of them is part of the content hash.

/// The materials that games and models have added.
class MaterialLayer final : public Layer {
 public:
  /// Fills the palette, which must outlive it.
  MaterialLayer(const Backing& backing, Palette& palette);

  /// As Palette::define.
  void define(Material material, const MaterialInfo& info);
  /// Takes another palette, which has every material that this has, under any number.
  void renumber(const Palette& palette);
  /// From now on `define` throws a UsageError for anything new, since another server might take the same number.
  void freeze() { is_frozen_ = true; }
  /// One that another server has defined as it started.
  void receive(Material material, const MaterialInfo& info);
  /// Above 0, and changes whenever the palette does.
  std::uint64_t revision() const { return revision_; }

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;

 private:
  Palette& palette_;
  std::uint64_t revision_ = 1;
  bool is_frozen_ = false;
  std::map<Material, MaterialInfo> unsaved_;
};

/// Where each player left off.
class PlayerLayer final : public Layer {
 public:
  explicit PlayerLayer(const Backing& backing) : backing_(backing) {}

  std::optional<PlayerRecord> find(const std::string& name) const;
  void remember(const PlayerRecord& player);
  /// For one who has been saved, and has gone to another server.
  void forget(const std::string& name) { players_.erase(name); }

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;

 private:
  const Backing& backing_;
  absl::flat_hash_map<std::string, PlayerRecord> players_;
  absl::flat_hash_set<std::string> unsaved_;
};

/// A server's records, each a line of words under a name.
class NoteLayer final : public Layer {
 public:
  explicit NoteLayer(const Backing& backing) : backing_(backing) {}

  /// Those that are stored. Throws an Error if one does not have the words that docs/world-format.md gives it.
  std::map<std::string, std::string> load() const;
  /// An empty text removes the note.
  void put(const std::string& name, std::string text);
  /// A note that any server of a fleet has saved. False if it is no news, since this one has put a later one.
  bool receive(const std::string& name, const std::string& text, bool is_own);

  /// The protected ones, by name. It throws as `load` does.
  const std::map<std::string, Sphere>& regions();
  /// With no region, the name is free again.
  void protect(const std::string& name, const std::optional<Sphere>& region);
  /// Changes whenever they do.
  std::uint64_t regions_revision() const { return regions_revision_; }
  /// Those of a chunk's cells whose centres are in any. Land that is not this server's counts as protected.
  CellMask protected_in(const Lattice& lattice, const ChunkKey& key);
  bool protects(const Lattice& lattice, const Cell& cell);
  auto protection(const Lattice& lattice) {
    return [this, &lattice](const Cell& cell) { return protects(lattice, cell); };
  }

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;
  void check(WorldStore& store, WorldCheck& found) const override;

 private:
  static void read_region(const std::string& name, const std::string& text, std::map<std::string, Sphere>& regions);

  const Backing& backing_;
  std::map<std::string, std::string> unsaved_;
  std::map<std::string, std::string> unheard_;  ///< In a fleet: put here, and not yet in the news.
  std::optional<std::map<std::string, Sphere>> regions_;
  std::uint64_t regions_revision_ = 0;
};

}  // namespace terrella
