#pragma once

#include <memory>

#include "voxel/collider.hpp"
#include "voxel/generator.hpp"
#include "voxel/mesher.hpp"

namespace terrella {

/// The four things that a Planet's parameters choose. Immutable and thread-safe, so jobs share it.
class PlanetParts {
 public:
  /// The other three may refer to the lattice.
  PlanetParts(Planet planet, std::uint64_t planet_hash, std::unique_ptr<const Lattice> lattice,
              std::unique_ptr<const Generator> generator, std::unique_ptr<const Mesher> mesher,
              std::unique_ptr<const Collider> collider)
      : planet_(std::move(planet)),
        planet_hash_(planet_hash),
        lattice_(std::move(lattice)),
        generator_(std::move(generator)),
        mesher_(std::move(mesher)),
        collider_(std::move(collider)) {}

  const Planet& planet() const { return planet_; }
  /// As Planet::hash.
  std::uint64_t planet_hash() const { return planet_hash_; }
  const Lattice& lattice() const { return *lattice_; }
  const Generator& generator() const { return *generator_; }
  const Mesher& mesher() const { return *mesher_; }
  const Collider& collider() const { return *collider_; }

 private:
  Planet planet_;
  std::uint64_t planet_hash_;
  std::unique_ptr<const Lattice> lattice_;
  std::unique_ptr<const Generator> generator_;
  std::unique_ptr<const Mesher> mesher_;
  std::unique_ptr<const Collider> collider_;
};

}  // namespace terrella
