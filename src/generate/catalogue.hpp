#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "voxel/generator.hpp"

namespace terrella {

/// One version of one generator. Once a world has been made with it, its output never changes.
struct GeneratorType {
  /// Its own, beyond those of a Planet, as text.
  using Parameters = std::map<std::string, std::string>;

  std::string name;
  int version = 1;
  /// The lattice outlives the result. Throws a UsageError for parameters that it cannot use.
  std::function<std::unique_ptr<const Generator>(const Planet&, const Lattice&, const Parameters&)> make;
  bool is_stand_in = false;
};

/// What a world stores, and hashes, of its generator.
struct GeneratorChoice {
  GeneratorType type;
  GeneratorType::Parameters parameters{};
  std::vector<GeneratorType> earlier{};  ///< Neither stored nor hashed: what else its game can open.
};

/// The generator of the presets that have no geography, and of a CustomLandscape. Each version is the last with one
/// more parameter: in 2 a heightmap's rows may lie on the poles, and 3 has insets.
inline constexpr std::string_view classic_generator = "classic";

/// The planet's own choice, or else the oldest version of its preset's that can make it, so that older releases open
/// all the worlds that they can.
GeneratorChoice generator_of(const Planet& planet);

/// What a program can make terrain with, besides the built-in generators.
struct GeneratorCatalogue {
  std::shared_ptr<const CustomLandscape> landscape{};
  std::vector<GeneratorType> types{};
  bool has_stand_ins = false;  ///< If so, a landscape or a pass that it lacks is taken to do nothing.

  /// Looks among the built-in ones too.
  std::optional<GeneratorType> find(std::string_view name, int version) const;
};

/// The landscape and the generator that a planet brings with it, if any.
GeneratorCatalogue generators_of(const Planet& planet);

}  // namespace terrella
