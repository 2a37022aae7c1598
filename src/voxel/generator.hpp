#pragma once

#include <glm/vec3.hpp>
#include <span>
#include <terrella/terrain/nature.hpp>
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

/// The river, lake or pool that a point is in, or over or just beside. It fills what nature left open under its level.
struct NaturalLiquid {
  LiquidKind kind = LiquidKind::none;
  float level = 0;  ///< In metres above sea level.
  float edge = 0;   ///< How far away its shore is, in metres: negative within it.
};

struct RiverCourse {
  double basin = 0;            ///< In square metres.
  double length = 0;           ///< In metres.
  std::vector<Vec3> course{};  ///< Unit directions, in mid-stream from its source to its mouth.
};

/// On a river's surface, in mid-stream.
struct RiverPoint {
  Vec3 position;
  float half_width = 0;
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
    bool has_floor = true;  ///< Of bedrock, if it has ground and the lattice has a floor.
    double lowest = 0;
    double highest = 0;
    /// A bound on the change in height between two places, for each metre between them, once they are a few cells
    /// apart.
    double max_slope = 0;
    /// A bound on how far the ground strays from what is interpolated between the corners of a box, for each metre from
    /// its middle to a corner. It need hold only for boxes that are small beside the planet, and four cells of level 1
    /// wide or more.
    double max_bend = HUGE_VAL;
    double mountain_height = 100;  ///< Of a typical one. It sets the scale of clouds, haze and shadows.
    double cave_depth = 0;         ///< No cave lies further below the ground.
    double cave_spacing = 0;       ///< Levels whose samples are further apart have no caves.
    float shore_height = 0;        ///< The sea covers the ground that is lower than this.
    double tallest = prop_height;  ///< Nothing stands further above the ground.
    double hollow_depth = 0;       ///< Nothing further below the lowest ground can be seen from the sky.
    bool has_liquids = false;      ///< Besides the sea.
  };

  virtual ~Generator() = default;

  const Traits& traits() const { return traits_; }
  /// Of sea level.
  double radius() const { return lattice_.radius(); }
  bool has_ground() const { return traits_.has_ground; }
  bool has_sea() const { return traits_.has_sea; }
  bool has_air() const { return traits_.has_air; }
  bool has_props() const { return traits_.has_props; }
  double lowest() const { return traits_.lowest; }
  double highest() const { return traits_.highest; }
  double tallest() const { return traits_.tallest; }
  double max_slope() const { return traits_.max_slope; }
  double mountain_height() const { return traits_.mountain_height; }
  bool shows_caves(int level) const { return lattice_.spacing(level) <= traits_.cave_spacing; }

  /// Lays out a block and fills it.
  void generate(const Region& region, Block& block) const;
  /// The cells of a chunk of level 0.
  virtual Chunk generate_chunk(const ChunkKey& key) const;
  Filling classify(const ChunkKey& key) const { return classify_with(key, {}); }
  /// How far above the ground something else may add to it, and how far below take from it, in metres.
  struct Room {
    double above;
    double below;
  };
  virtual Filling classify_with(const ChunkKey& key, Room room) const;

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
  /// How far under a level any liquid is drawn, both in cells. That keeps it out of the plane of a block's top, and
  /// makes it meet the sea.
  double sinking_at(double level) const;

  // Liquids besides the sea. These must be the same bits everywhere too.

  enum class LiquidPart : std::uint8_t { any, surface };
  /// False if a sphere holds none, as terrain of some level shows them.
  virtual bool may_have_liquids(const Sphere& /*sphere*/, int /*level*/, LiquidPart /*part*/) const { return false; }
  /// As terrain of some level shows them.
  virtual void liquids_at(std::span<const Vec3> points, int level, std::span<NaturalLiquid> liquids) const;
  /// The one whose level is above a point, if any.
  NaturalLiquid liquid_over(const Vec3& point) const;
  /// As `sample`, and sets the kind of each liquid that lies open to the sky.
  virtual void sample_with_liquids(std::span<const Vec3> directions, double spacing, std::span<Surface> ground,
                                   std::span<LiquidKind> /*liquids*/) const {
    sample(directions, spacing, ground);
  }
  /// In metres a second.
  virtual Vec3 current_at(const Vec3& /*point*/) const { return {}; }
  /// The largest, by basin.
  virtual std::vector<RiverCourse> rivers(std::size_t /*count*/) const { return {}; }
  /// Gives rivers piece by piece. `step_in` says how far apart points are wanted in a sphere, and a river that is much
  /// narrower than that is left out.
  virtual void trace_rivers(const std::function<double(const Sphere&)>& /*step_in*/,
                            const std::function<void(std::span<const RiverPoint>)>& /*visit*/) const {}
  /// Empty if it has none.
  virtual std::string_view biome_at(const Vec3& /*direction*/) const { return {}; }

  /// Dry land, if there is any. The same on every call.
  virtual Spawn find_spawn() const;

  /// Sets the density and material of each sample of a laid-out block, from its position.
  virtual void fill(Block& block) const = 0;
  /// As `max_slope`, within a distance of a place, as measured at sea level.
  virtual double max_slope_near(const Vec3& /*direction*/, double /*distance*/) const { return traits_.max_slope; }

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
  const Lattice& lattice_;
  Traits traits_;
};

/// The `index`th of `count` places spread evenly, on a Fibonacci spiral, over the latitudes whose sine is within
/// `band`.
LatLon spiral_place(int index, int count, double band);

}  // namespace terrella
