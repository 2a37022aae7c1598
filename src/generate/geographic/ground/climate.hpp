#pragma once

#include "generate/geographic/ground/relief.hpp"

namespace terrella::geographic {

/// What lies on the rock in one direction.
struct Covering {
  Material cover = Material::air;  ///< Air where the rock is bare.
  Material soil = Material::air;
  std::uint8_t soil_depth = 0;  ///< In samples.
  std::uint8_t biome = 0;
};

/// Gives land its biome and its cover. Immutable.
class Climate {
 public:
  /// Levels whose samples are further apart have no plants, and their forests are painted on the ground.
  static constexpr double max_plant_spacing = 5.7;

  /// The plan must outlive it.
  explicit Climate(const Plan& plan);

  struct Place {
    Covering covering;
    float fold = 0;     ///< Bends the strata, in metres.
    float thicket = 0;  ///< Multiplies the number of plants.
  };
  /// Scree and bare rock follow each Land's `steepness`.
  void sample(std::span<const Vec3> directions, std::span<const Land> land, double spacing,
              std::span<Place> places) const;

 private:
  static constexpr std::size_t steps = 64;
  static constexpr std::size_t habitats = std::size_t(Geography::Habitat::volcano) + 1;
  /// Each is about 0.25 either way.
  struct Noise {
    float broad;
    float patch;
    float speckle;
  };

  Geography::Habitat habitat_of(const Land& land, const Noise& noise) const;
  Place place_at(double sine_of_latitude, const Land& land, const Noise& noise, double spacing) const;

  const Plan& plan_;
  std::vector<Octave> broad_, patches_, speckles_;
  std::vector<std::uint8_t> biomes_;  ///< By habitat, warmth and rain.
  struct Canopy {
    float share = 0;  ///< Of the ground that crowns hide.
    Material crown = Material::leaves;
  };
  std::vector<Canopy> canopies_;  ///< By biome.
};

}  // namespace terrella::geographic
