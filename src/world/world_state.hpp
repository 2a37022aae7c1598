#pragma once

#include "generate/catalogue.hpp"
#include "world/autosave.hpp"
#include "world/layers/ground_layer.hpp"
#include "world/layers/piece_layer.hpp"
#include "world/layers/record_layer.hpp"
#include "world/layers/small_layers.hpp"
#include "world/nature/nature_settings.hpp"

namespace terrella {

class LandAhead;
class Liquids;
class LooseGround;
class WorldLight;

// For the arguments of public functions. They throw a UsageError for one that is out of range.
Vec3 checked_point(const Vec3& point);
Sphere checked_sphere(const Lattice& lattice, const Sphere& sphere);

/// What lies behind a World: a list of layers over one store. Used from one thread.
class WorldState {
 public:
  /// A planet that is not saved.
  explicit WorldState(const Planet& planet);
  WorldState(const std::filesystem::path& path, Access access, const GeneratorCatalogue& generators = {});
  WorldState(std::unique_ptr<WorldStore> store, Access access);
  ~WorldState();

  /// The way in for the library's own public functions, which are given a World and work on cells.
  static WorldState& of(World& world) { return *world.state_; }

  Terrain& terrain() { return ground_.terrain(); }
  const PlanetParts& parts() const { return ground_.terrain().parts(); }
  const Planet& planet() const { return parts().planet(); }
  const Lattice& lattice() const { return parts().lattice(); }
  const Generator& generator() const { return parts().generator(); }
  /// Null if the planet is not saved.
  WorldStore* store() const { return backing_.store.get(); }
  Autosave& autosave() { return autosave_; }

  GroundLayer& ground() { return ground_; }
  Journal& journal() { return journal_; }
  MaterialLayer& materials() { return materials_; }
  PlayerLayer& players() { return players_; }
  NoteLayer& notes() { return notes_; }
  RecordLayer& records() { return records_; }
  NatureSettings& nature() { return nature_; }
  Liquids& liquids() { return *liquids_; }
  LooseGround& loose_ground() { return *loose_ground_; }
  WorldLight& light();
  LandAhead& land_ahead();
  /// The layer of that name, with whatever is stored of it. It lasts as long as the world. Throws an Error if that is
  /// of a later version.
  PieceLayer& add_layer(const LayerType& type);

  /// As World's.
  std::uint64_t content_hash() const;
  WorldCheck check() const;
  /// For a long pass over the terrain: once much is in memory, drops what can be read or made again.
  void trim_memory();
  /// Makes it a client's copy of a server's world.
  void make_mirror() { backing_.mode = Backing::Mode::mirror; }
  Backing::Mode mode() const { return backing_.mode; }

  // For a server whose store is remote. world_news.cpp has these.

  /// Whether a chunk of up to the `region_level` may be changed here; and whether all that touch it may too.
  bool holds(const ChunkKey& key) const { return backing_.holds(key); }
  bool holds_around(const ChunkKey& key) const;
  bool holds(const Sphere& sphere) const;
  const std::optional<Regions>& territory() const { return backing_.territory; }
  bool is_served_remotely() const { return store() != nullptr && store()->served() != nullptr; }
  bool is_shared() const { return backing_.is_shared(); }
  /// Whether what a player at a point may read can be read with no wait. If not, it is fetched.
  bool has_land_near(const Vec3& point) const;
  /// All that has changed in a region that it loses must be in a batch. One that it gains must be at hand, with all
  /// the news of it taken.
  void set_territory(Regions regions);
  /// Returns the chunks whose records are new.
  std::vector<ChunkKey> take_news(const News& news);

  /// In a mirror, where its cells are known to be the server's.
  std::vector<Sphere> known_places;

 private:
  WorldState(Backing backing, const Planet* planet);
  static Backing backing_for(std::unique_ptr<WorldStore> store, Access access);
  PieceLayer& piece_layer(const LayerTotals& totals);

  Backing backing_;
  Journal journal_;
  GroundLayer ground_;
  MaterialLayer materials_{backing_, ground_.terrain().palette()};
  PlayerLayer players_{backing_};
  NoteLayer notes_{backing_};
  RecordLayer records_{backing_};
  std::map<std::string, PieceLayer> piece_layers_;
  std::vector<Layer*> layers_ = {&ground_, &journal_, &materials_, &players_, &notes_, &records_};
  NatureSettings nature_{backing_, records_, terrain().planet().preset};
  std::unique_ptr<Liquids> liquids_;
  std::unique_ptr<LooseGround> loose_ground_;
  std::unique_ptr<WorldLight> light_;      ///< Once it is asked for.
  std::unique_ptr<LandAhead> land_ahead_;  ///< The same.
  std::size_t records_after_trimming_ = 0;
  Autosave autosave_{backing_, layers_};  ///< Last, so that its final save finds all else still there.
};

}  // namespace terrella
