#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "generate/classic/rainfall.hpp"
#include "generate/heightmap/insets.hpp"
#include "generate/noise.hpp"
#include "generate/planet.hpp"
#include "generate/tunnels.hpp"
#include "voxel/palette.hpp"

namespace terrella {

/// What may stand on the ground.
enum class Prop : std::uint8_t { none, broadleaf, conifer, cactus, boulder };

/// The natural ground in one direction from the planet's centre.
struct Ground {
  float height = 0;        ///< Above sea level, in metres.
  float soil_depth = 0;    ///< Rock strata begin this far down.
  float strata_shift = 0;  ///< Folds the strata, in metres.
  Material cover = Material::stone;
  Material soil = Material::stone;
  Prop prop = Prop::none;
  std::uint8_t prop_chance = 0;  ///< In 256ths, at each place where one could stand.
};

/// Which parts of a Ground to work out. The others are left with any value, but for a height, which is then the
/// landscape's highest.
struct Aspects {
  bool height = true;
  bool strata = true;
  bool cover = true;  ///< With the soil and the prop. It needs the height.

  /// Of a block: whether it lies under all soil, so that only caves make its height matter.
  bool is_buried() const { return strata && !cover; }
};

/// A planet's natural shape, before it is cut into cells. Immutable and thread-safe. Every answer is a
/// function of its own point alone, and is bit-exact on every platform.
class Landscape {
 public:
  /// Props and caves are left out of levels whose samples are further apart.
  static constexpr double max_prop_spacing = 5.7;
  static constexpr double max_cave_spacing = 2.9;
  static constexpr int stratum_count = 32;

  /// The rock of each stratum, and then air.
  using Strata = std::array<Material, stratum_count + 1>;

  /// Closes caves off at their greatest depth, and short of the sea.
  struct CaveLimits {
    float floor = 0;
    float shore = 0;

    float apply(float distance, float depth, float ground_height) const {
      return std::max(distance, std::max(depth + 4 - floor, shore - ground_height));
    }
  };

  /// How a ground's height becomes a byte, finest near the shore: negative where there is sea, with a margin of half a
  /// cell.
  struct Shore {
    float margin = 0;
    float scale = 0;
    float inland = 0;  ///< All heights above this are alike, since only the sea's depth is drawn.
  };

  explicit Landscape(const Planet& planet);

  const Planet& planet() const { return planet_; }
  const Insets& insets() const { return insets_; }
  bool has_ground() const { return planet_.preset != Preset::empty; }
  bool has_sea() const { return planet_.preset == Preset::earthlike; }
  bool has_air() const { return planet_.preset != Preset::moon && has_ground(); }
  bool has_props() const { return has_props_; }

  /// The height of a typical mountain at `relief` 1.
  double mountain_height() const { return mountain_height_; }
  /// Bounds on every height.
  double lowest() const { return lowest_; }
  double highest() const { return highest_; }
  /// A bound on the change in height between two places, for each metre between them, once they are a few cells apart.
  double max_slope() const;
  /// The same, within a distance of a place, as measured at sea level. On a heightmap it can be far lower.
  double max_slope_near(const Vec3& direction, double distance) const;
  /// As a Generator's.
  double max_bend() const;
  /// No cave lies further below the ground; 0 if there are none.
  double cave_depth() const { return cave_depth_; }

  /// The narrowest feature that terrain with samples so far apart shows.
  double resolution(double spacing) const { return std::max(2 * spacing, 4 * planet_.cell_size); }

  /// The ground in unit directions, without the features narrower than `resolution` metres.
  void sample(std::span<const Vec3> directions, double resolution, std::span<Ground> ground,
              Aspects aspects = {}) const;
  Ground sample(const Vec3& direction, Aspects aspects = {}) const;

  // Most of a block's grounds lie over air or deep rock. Where `can_cover_later`, these two give what `sample` does,
  // and the second is needed only for the rest.

  /// What the cover depends on, of the noise that made a height.
  struct Relief {
    float height;  ///< Before it is held within the bounds.
    float range;
    float peak;
  };
  bool can_cover_later() const;
  void sample_bare(std::span<const Vec3> directions, double resolution, std::span<Ground> ground,
                   std::span<Relief> reliefs) const;
  /// For those that are `chosen`. It adds the strata, and then the cover to the first `covered` of them.
  void cover_later(std::span<const std::uint16_t> chosen, std::size_t covered, std::span<const Vec3> directions,
                   double resolution, std::span<const Relief> reliefs, std::span<Ground> ground) const;

  /// Before its `cave_limits`.
  const Tunnels& tunnels() const { return tunnels_; }
  const CaveLimits& cave_limits() const { return cave_limits_; }

  /// No `soil_depth` is greater.
  double deepest_soil() const { return std::max(5.0, 4 * planet_.cell_size); }
  const Strata& strata() const { return strata_; }

  /// For samples so far apart.
  Shore shore(double spacing) const { return {shore_.margin, shore_.scale, float(8 * spacing)}; }

 private:
  /// Octaves from widest to narrowest.
  struct Layer {
    std::vector<Octave> octaves;
    /// Those at least 2^shift steps wide, and the first `at_least` in any case.
    std::span<const Octave> down_to(int shift, std::size_t at_least = 0) const;
    /// Of all the octaves together.
    double amplitude() const;
  };
  struct Fields;

  void plan_preset();
  void plan_layers();
  int finest_shift(double resolution) const { return noise_unit_bits - halvings_to(planet_.radius, resolution); }
  Fields sample_fields(std::span<const Vec3> directions, int finest_shift, Aspects aspects) const;
  /// With the fields, their ground is covered afresh.
  void lay_insets(std::span<const Vec3> directions, double resolution, std::span<Ground> ground, Fields* fields) const;
  void sample_custom(std::span<const Vec3> directions, std::span<Ground> ground) const;

  // In mapped_landscape.cpp.
  void plan_map();
  double with_map_slope(double metres_per_radian) const;
  void sample_map(std::span<const Vec3> directions, double resolution, Fields& fields, std::span<Ground> ground) const;

  // In biomes.cpp.
  void raise_earthlike(const Fields& fields, std::span<Ground> ground) const;
  void cover_earthlike(Relief relief, float patch, float moisture, const Vec3& direction, Ground& ground) const;
  Ground desert(const Fields& fields, std::size_t i) const;
  Ground moon(const Fields& fields, std::size_t i) const;
  void cover_mapped(const Fields& fields, std::size_t i, float sine_of_latitude, Ground& ground) const;

  Planet planet_;
  double mountain_height_;
  double lowest_ = 0;
  double highest_ = 0;
  double max_slope_ = 0;
  double cave_depth_ = 0;
  bool has_props_ = false;
  CaveLimits cave_limits_;
  Tunnels tunnels_;
  Insets insets_;
  double inset_slope_ = 0;
  std::pair<float, float> own_range_;  ///< Of its heights, without the insets.
  Shore shore_;
  Layer continents_, ranges_, ridges_, hills_, moisture_, patches_, dunes_, craters_;
  Strata strata_{};

  // For a heightmap.
  double peak_height_ = 0;  ///< Takes the place of `mountain_height_` in choosing biomes.
  double tallest_ridge_ = 0;
  double hill_height_ = 0;
  double detail_strength_ = 0;
  Rainfall rainfall_;
};

}  // namespace terrella
