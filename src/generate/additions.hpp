#pragma once

#include <optional>
#include <terrella/core/wire.hpp>
#include <terrella/terrain/geography.hpp>

#include "generate/heightmap/insets.hpp"

namespace terrella {

/// What `with_geography` and `with_inset` have given a planet.
struct PlanetAdditions {
  std::optional<Geography> geography;
  Insets insets;

  /// A copy of the planet's, to be added to.
  static PlanetAdditions of(const Planet& planet) { return planet.additions ? *planet.additions : PlanetAdditions(); }
  std::uint64_t hash() const;

  /// The byte form that docs/world-format.md gives, with the planet's heightmap, if it has one.
  Bytes pack(std::span<const std::uint8_t> heightmap) const;
  /// Throws a UsageError for bytes that `pack` did not write.
  static PlanetAdditions unpack(std::span<const std::uint8_t> bytes, Bytes& heightmap);
};

/// Throws a UsageError if the preset has none.
void require_geography(Preset preset);
/// Throws a UsageError that names the first entry at fault.
void validate(const Geography& geography);

}  // namespace terrella
