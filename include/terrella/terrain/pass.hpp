#pragma once

#include <span>
#include <terrella/terrain/planet.hpp>
#include <vector>

namespace terrella {

/// \file
/// A game's own terrain in three dimensions: ores, ruins, floating islands, or a whole planet.
///
/// Untouched terrain is never stored, so a pass must give the same bits every time and on every player's machine. Use
/// +, −, ×, ÷, square roots and the functions here, and no trigonometry. Build it with `-ffp-contract=off`.

/// The terrain at one point.
struct TerrainSample {
  Vec3 position{};
  /// How far it is into the ground, in metres; negative in the air. Only the nearest four cells count.
  double depth = 0;
  Material material = Material::air;  ///< Where `depth` is positive. If it is left as air there, it is stone.

  /// Each takes the point's distance from a shape's surface, which is negative inside the shape.
  void add(double distance, Material made_of) {
    if (distance < 0) material = made_of;
    depth = -distance > depth ? -distance : depth;
  }
  void carve(double distance) { depth = distance < depth ? distance : depth; }
};

/// Samples that lie together, as the planet's own generator has left them.
struct TerrainBatch {
  std::span<TerrainSample> samples;
  // A sphere that holds them all.
  Vec3 centre{};
  double radius = 0;
  /// Between samples, in metres. It is the cell size, or far more for distant land: skip what is too small to show.
  double spacing = 1;
  const Planet& planet;
  /// The height above sea level of the planet's own ground, in a unit direction.
  std::function<double(const Vec3& direction)> ground_height;
};

struct TerrainPass {
  /// A world records this, and opens only with a pass of the same name. So one that gives other results needs another
  /// name. From 1 to 48 printable ASCII characters.
  std::string name;
  /// In metres: how far above the planet's own ground it may add anything, and how far below that it may hollow
  /// anything out. Materials may be changed at any depth. Tight bounds make for quick terrain. The void preset's ground
  /// counts as at sea level.
  double above = 0;
  double below = 0;
  /// Changes samples, each by its position alone. It is called from many threads at once, and must not throw.
  std::function<void(const TerrainBatch&)> shape;
};

/// The planet with a pass over its terrain. Over the ball or the void, that may be all the terrain there is. Worlds
/// that were made with an `earlier` pass go on using it. Throws a UsageError for a pass that is out of range.
Planet with_pass(Planet planet, const TerrainPass& pass, const std::vector<TerrainPass>& earlier = {});

/// Smooth noise from -1 to 1, with about one rise or fall for each unit of length.
double noise_at(std::uint64_t seed, const Vec3& point);

struct ScatteredPoint {
  Vec3 position{};
  std::uint64_t hash = 0;  ///< Its own, to vary what is put there.
};

/// Of the points that a seed scatters through all space, about `spacing` apart, those within a sphere. It gives none if
/// the radius is over 32 spacings, as it is for land too far away to show them.
std::vector<ScatteredPoint> scatter_in_space(std::uint64_t seed, double spacing, const Vec3& centre, double radius);
/// The same for points at sea level: those that lie over or under any part of the sphere, and a few more.
std::vector<ScatteredPoint> scatter_over_planet(const Planet& planet, std::uint64_t seed, double spacing,
                                                const Vec3& centre, double radius);

}  // namespace terrella
