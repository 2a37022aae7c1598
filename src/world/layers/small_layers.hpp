#pragma once

#include <set>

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
  /// Above 0, and changes whenever the palette does.
  std::uint64_t revision() const { return revision_; }

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;

 private:
  Palette& palette_;
  std::uint64_t revision_ = 1;
  std::map<Material, MaterialInfo> unsaved_;
};

/// Where each player left off.
class PlayerLayer final : public Layer {
 public:
  explicit PlayerLayer(const Backing& backing) : backing_(backing) {}

  std::optional<PlayerRecord> find(const std::string& name) const;
  void remember(const PlayerRecord& player);

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;

 private:
  const Backing& backing_;
  std::map<std::string, PlayerRecord> players_;
  std::set<std::string> unsaved_;
};

/// A server's records, each a line of words under a name.
class NoteLayer final : public Layer {
 public:
  explicit NoteLayer(const Backing& backing) : backing_(backing) {}

  /// Those that are stored. Throws an Error if one does not have the words that docs/world-format.md gives it.
  std::map<std::string, std::string> load() const;
  /// An empty text removes the note.
  void put(const std::string& name, std::string text) { unsaved_[name] = std::move(text); }

  void take_unsaved(std::uint64_t number, SaveBatch& batch) override;
  void check(WorldStore& store, WorldCheck& found) const override;

 private:
  const Backing& backing_;
  std::map<std::string, std::string> unsaved_;
};

}  // namespace terrella
