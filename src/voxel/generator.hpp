#pragma once

#include <span>
#include <terrella/terrain/planet.hpp>

#include "voxel/lattice.hpp"

namespace terrella {

/// What a generator's bounds say about a chunk and all its descendants, before any edit.
enum class Filling : std::uint8_t {
  air,
  rock,
  buried,  ///< Rock, but for caves.
  mixed,
};

/// Where a new player starts, and which way they face.
struct Spawn {
  LatLon lat_lon;
  double heading = 0;  ///< Degrees clockwise from north.
};

/// Makes a planet's untouched terrain. Immutable and thread-safe.
///
/// A generator needs only `fill`, `sample` and true bounds. Worlds store no untouched terrain, so what `fill` gives at
/// level 0 must be the same bits on every platform and in every release, whichever block a sample is in.
class Generator {
 public:
  /// No tree or boulder may reach further above the ground, in metres.
  static constexpr float prop_height = 18;

  /// Heights are in metres above sea level.
  struct Traits {
    bool has_ground = true;
    bool has_sea = false;
    bool has_air = true;
    bool has_props = false;
    double lowest = 0;
    double highest = 0;
    /// A bound on the change in height between two places, for each metre between them, once they are a few cells
    /// apart.
    double max_slope = 0;
    double mountain_height = 100;  ///< Of a typical one. It sets the scale of clouds, haze and shadows.
    double cave_depth = 0;         ///< No cave lies further below the ground.
    double cave_spacing = 0;       ///< Levels whose samples are further apart have no caves.
    float shore_height = 0;        ///< The sea covers the ground that is lower than this.
  };

  virtual ~Generator() = default;

  /// Of sea level.
  double radius() const { return lattice_.radius(); }
  bool has_ground() const { return traits_.has_ground; }
  bool has_sea() const { return traits_.has_sea; }
  bool has_air() const { return traits_.has_air; }
  bool has_props() const { return traits_.has_props; }
  double lowest() const { return traits_.lowest; }
  double highest() const { return traits_.highest; }
  double max_slope() const { return traits_.max_slope; }
  double mountain_height() const { return traits_.mountain_height; }
  bool shows_caves(int level) const { return lattice_.spacing(level) <= traits_.cave_spacing; }

  /// Lays out a block and fills it.
  void generate(const Region& region, Block& block) const;
  /// The cells of a chunk of level 0.
  virtual Chunk generate_chunk(const ChunkKey& key) const;
  Filling classify(const ChunkKey& key) const;

  /// The ground in unit directions, as terrain whose samples are `spacing` metres apart shows it. 0 is the finest.
  virtual void sample(std::span<const Vec3> directions, double spacing, std::span<Surface> ground) const = 0;
  /// The same, for a generator that can give heights alone more cheaply.
  virtual void sample_heights(std::span<const Vec3> directions, double spacing, std::span<float> heights) const;
  float height_at(const Vec3& direction) const;

  /// Whether the sea fills a point that is not solid. It fills all that is open below sea level wherever the natural
  /// ground is under water, and nothing else: a pit dug inland stays dry.
  bool is_sea(const Vec3& point) const;
  /// Where the sea's surface is drawn: a little under sea level, so that it never lies in the plane of a cell's top.
  double sea_surface_altitude() const { return -0.14 * lattice_.cell_size(); }
  /// Dry land, if there is any. The same on every call.
  virtual Spawn find_spawn() const;

 protected:
  /// Lower bounds on how far all of a chunk lies above the ground, and below it. At most one is positive.
  struct Margins {
    double above;
    double below;
  };

  /// The lattice must outlive it.
  Generator(const Lattice& lattice, const Traits& traits) : lattice_(lattice), traits_(traits) {}

  const Lattice& lattice() const { return lattice_; }
  Margins margins(const ChunkKey& key) const;
  /// How far from a surface, in metres, the samples of a level still depend on where it is.
  double fringe(int level) const;
  /// How far above the ground they may be anything but plain air.
  double headroom(int level) const;

 private:
  /// Sets the density and material of each sample of a laid-out block, from its position.
  virtual void fill(Block& block) const = 0;
  /// As `max_slope`, within a distance of a place, as measured at sea level.
  virtual double max_slope_near(const Vec3& /*direction*/, double /*distance*/) const { return traits_.max_slope; }

  const Lattice& lattice_;
  Traits traits_;
};

/// The `index`th of `count` places spread evenly, on a Fibonacci spiral, over the latitudes whose sine is within
/// `band`.
LatLon spiral_place(int index, int count, double band);

}  // namespace terrella
