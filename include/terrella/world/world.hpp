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

/// How a world is kept.
struct WorldInfo {
  bool is_saved = false;
  int format_version = 0;  ///< Of its file, or of the file that it would have.
  int generator_version = 0;
  int levels = 0;                ///< Of detail, each with cells twice as wide as the last.
  std::int64_t saved_edits = 0;  ///< World::edit_count as of the last save that is durable.
  std::string save_problem;      ///< Why the last attempt to save failed; empty if it did not.
};

/// What World::check has found.
struct WorldCheck {
  std::uint64_t chunks = 0;         ///< The edited ones that it read.
  std::vector<std::string> faults;  ///< A phrase for each, such as "its header is damaged".
};

/// A planet with its edits and their history. Use it from one thread at a time.
///
/// Any place can be read or edited at any time: what is not in memory is generated or loaded on the spot. A member that
/// meets a damaged part of the file throws an Error, and has then changed nothing.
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

  /// Adds a material, which is saved with the world, or updates the one of that name. There is room for 224.
  Material add_material(const MaterialInfo& info);
  const MaterialInfo& material(Material material) const;
  /// One to build with, by its name in any letter case. Throws a UsageError that starts with `what`, and names the
  /// nearest.
  Material parse_material(std::string_view what, std::string_view name) const;

  /// Air, if the point is not in the ground.
  Material material_at(const Vec3& point);
  /// Whether the sea fills a point, if ground does not.
  bool is_sea(const Vec3& point) const;
  /// Where a ray first enters the ground, within a distance. It reads cells, so it does not depend on what is drawn.
  std::optional<Hit> cast_ray(const Vec3& origin, const Vec3& direction, double max_distance);
  /// The topmost ground above or below a point. Trees are not ground.
  std::optional<Hit> ground_at(const Vec3& point);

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
  /// Puts the terrain back as it was then, as one edit. The checkpoint stays. Throws a UsageError if there is none.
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
