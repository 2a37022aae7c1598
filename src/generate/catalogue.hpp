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
};

/// What a world stores, and hashes, of its generator.
struct GeneratorChoice {
  GeneratorType type;
  GeneratorType::Parameters parameters{};
};

/// The generator of every preset, of heightmaps and of a CustomLandscape. Version 2 is version 1 with one more
/// parameter: a heightmap's rows may lie on the poles.
inline constexpr std::string_view classic_generator = "classic";

/// The planet's own choice, or else the oldest version of its preset's that can make it, so that older releases open
/// all the worlds that they can.
GeneratorChoice generator_of(const Planet& planet);

/// What a program can make terrain with, besides the built-in generators.
struct GeneratorCatalogue {
  std::shared_ptr<const CustomLandscape> landscape{};
  std::vector<GeneratorType> types{};

  /// Looks among the built-in ones too.
  std::optional<GeneratorType> find(std::string_view name, int version) const;
};

/// The landscape and the generator that a planet brings with it, if any.
GeneratorCatalogue generators_of(const Planet& planet);

}  // namespace terrella
