#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <terrella/core/error.hpp>
#include <terrella/core/geometry.hpp>
#include <terrella/terrain/brush.hpp>
#include <terrella/terrain/planet.hpp>
#include <terrella/world/access.hpp>
#include <vector>

namespace terrella {

class WorldState;

/// Where a ray meets the ground.
struct Hit {
  double distance = 0;
  Vec3 position{};
  Vec3 normal{};  ///< Out of the ground.
  Material material = Material::air;
};

/// How well lit a place is.
struct LightReading {
  /// From cells and liquids that glow, in linear red, green and blue: 1 at a white lamp, and 0.15 seven cells from it.
  glm::vec3 glow{};
  double sky = 1;  ///< The share of the sky that shows from there, roughly, by day or night.
};

/// How a world is kept.
struct WorldInfo {
  bool is_saved = false;
  int format_version = 0;  ///< Of its file, or of the file that it would have.
  int generator_version = 0;
  int levels = 0;                ///< Of detail, each with cells twice as wide as the last.
  std::int64_t saved_edits = 0;  ///< World::edit_count as of the last save that is durable.
  std::string save_problem;      ///< Why the last attempt to save failed; empty if it did not.
  std::string game{};            ///< Whose data it holds, or else the first that was played on it; empty if none was.
  std::int64_t entities = 0;     ///< How many of a game's are stored, awake or asleep, besides players.
};

/// What World::check has found.
struct WorldCheck {
  std::uint64_t chunks = 0;         ///< The edited ones that it read.
  std::vector<std::string> faults;  ///< A phrase for each, such as "its header is damaged".
};

struct River {
  double basin = 0;            ///< In square metres.
  double length = 0;           ///< In metres.
  std::vector<Vec3> course{};  ///< Up to 200 unit directions, in mid-stream, from its source to its mouth.
};

/// A planet with its edits and their history. Use it from one thread at a time.
///
/// Any place can be read or edited at any time: what is not in memory is generated or loaded on the spot. A member that
/// meets a damaged part of the file throws an Error, and has then changed nothing.
///
/// A client's world is different: it has the server's edits only near its player, and where Simulation::keep_known has
/// asked for them. Elsewhere it reads as untouched terrain, so ask `is_known` first.
class World {
 public:
  /// A planet that is not saved. Throws a UsageError if a parameter is out of range.
  explicit World(const Planet& planet);
  /// Makes a world file, and opens it. Throws an Error if the file exists.
  static World create(const std::filesystem::path& path, const Planet& planet);
  /// A file has one writer at a time, and any number of readers, who see it as it was when they opened it. A world
  /// that was made with a CustomLandscape needs it again. Throws an Error that names the file and the cause.
  static World open(const std::filesystem::path& path, Access access = Access::write,
                    const std::shared_ptr<const CustomLandscape>& landscape = {});
  /// The same, with whatever landscape or TerrainPass a game's planet has. The world's own parameters hold.
  static World open_for(const Planet& games, const std::filesystem::path& path, Access access = Access::write);
  /// Opens any game's world, for `info`, `check` and the like. It cannot be changed, and if it needs a landscape or a
  /// pass, its cells mean nothing and `check` does not compare them with its hash.
  static World inspect(const std::filesystem::path& path);
  /// Makes a consistent copy of a world's file, even while that is being written, and never replaces a file. It needs
  /// no CustomLandscape, and returns the name of the world's, if it has one. Throws an Error if it fails.
  static std::optional<std::string> backup(const std::filesystem::path& path, const std::filesystem::path& copy);

  World(World&& other) noexcept;
  World& operator=(World&& other) noexcept;
  /// Tries once to save. Call `save` first to hear of a failure.
  ~World();

  const Planet& planet() const;
  /// The width of a cell, in metres.
  double cell_size() const;
  /// Covers the planet's parameters and cells, and not how they came to be.
  std::uint64_t content_hash() const;
  WorldInfo info() const;
  /// Reads all that has been saved, and works the hash out again. Throws an Error if the file is too damaged to read.
  WorldCheck check() const;

  /// Both are off in a new world. They are saved with it.
  NatureRules rules() const;
  /// Once liquids flow, the sea fills all that has been opened to it until then.
  void set_rules(const NatureRules& rules);

  /// Adds a material, which is saved with the world, or updates the one of that name. There is room for 224.
  /// Materials are known by name: a Game that wants this one's number takes it, and this one gets another.
  Material add_material(const MaterialInfo& info);
  const MaterialInfo& material(Material material) const;
  /// One to build with, by its name in any letter case. Throws a UsageError that starts with `what`, and names the
  /// nearest.
  Material parse_material(std::string_view what, std::string_view name) const;

  /// Whether the cells within a distance of a point are as the game has them. Only on a client can they not be.
  bool is_known(const Vec3& point, double within = 0) const;
  /// Air, if the point is not in the ground.
  Material material_at(const Vec3& point);
  /// Whether the sea fills a point, if ground does not and liquids do not flow. See WorldLiquids::at.
  bool is_sea(const Vec3& point) const;
  /// Its name in the planet's Geography, above or below a point. Empty if the preset has none.
  std::string biome_at(const Vec3& point) const;
  /// The largest, by basin. Only a preset with a Geography has any.
  std::vector<River> rivers(std::size_t count = 10) const;
  /// As it is drawn. The first reading in a place takes a millisecond or more, and later ones microseconds.
  LightReading light_at(const Vec3& point);
  /// How many solid cells of each material have their centres within a distance, of up to 512 cells.
  std::array<std::int64_t, 256> count(const Vec3& centre, double radius);
  /// Where a ray first enters the ground, within a distance. It reads cells, so it does not depend on what is drawn.
  std::optional<Hit> cast_ray(const Vec3& origin, const Vec3& direction, double max_distance);
  /// The topmost ground above or below a point. Trees are not ground.
  std::optional<Hit> ground_at(const Vec3& point);

  /// What `apply` would remove and add. It changes nothing.
  Tally preview(const Brush& brush);
  /// Changes the terrain, as one step of undo. Throws a UsageError for a brush that is out of range.
  Tally apply(const Brush& brush);
  /// The same, but as no step of undo: for what nature does, not a person. It is saved, and clients see it.
  Tally write(const Brush& brush);
  /// False if there is nothing to undo or redo. Undo reaches back 10,000 edits or 50 million cells. Both leave alone
  /// the cells that `write` has changed since.
  bool undo();
  bool redo();
  /// The edits in effect: undoing one lowers it.
  std::int64_t edit_count() const;
  /// Remembers the terrain as it is, until the next call. That is not saved, and takes 8 kB for each 16³ cells that are
  /// then changed.
  void set_checkpoint();
  /// Puts the terrain back as it was then, as one edit, with any piece that is falling from it. Liquids and the
  /// checkpoint stay. Throws a UsageError if there is none.
  void restore_checkpoint();

  /// Call often. Twice a second it hands changes to a thread that saves them, and frees memory. It never waits.
  void update();
  /// Call instead of `update` after each edit of a long run. It saves more often, and waits for the disk if that has
  /// fallen far behind; then it throws as `save` does.
  void keep_memory_flat();
  /// Waits until everything is durable. Throws an Error if that fails; the changes are kept, and tried again.
  void save();

 private:
  friend class WorldState;
  explicit World(std::unique_ptr<WorldState> state);

  std::unique_ptr<WorldState> state_;
};

}  // namespace terrella
