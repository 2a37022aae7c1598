#include "kinds/make_parts.hpp"

#include "generate/catalogue.hpp"
#include "generate/planet.hpp"
#include "kinds/hex/hex_collider.hpp"
#include "kinds/hex/hex_mesher.hpp"
#include "kinds/smooth/smooth_collider.hpp"
#include "kinds/smooth/smooth_mesher.hpp"

namespace terrella {
namespace {

template <typename ItsLattice, typename ItsMesher, typename ItsCollider>
std::shared_ptr<const PlanetParts> assemble(const Planet& planet) {
  auto lattice = std::make_unique<const ItsLattice>(planet);
  const GeneratorChoice choice = generator_of(planet);
  auto generator = choice.type.make(planet, *lattice, choice.parameters);
  auto mesher = std::make_unique<const ItsMesher>(*lattice);
  auto collider = std::make_unique<const ItsCollider>(*lattice);
  return std::make_shared<const PlanetParts>(planet, planet.hash(), std::move(lattice), std::move(generator),
                                             std::move(mesher), std::move(collider));
}

}  // namespace

std::shared_ptr<const PlanetParts> make_parts(const Planet& planet) {
  validate(planet);
  return planet.terrain == TerrainType::hex ? assemble<HexLattice, HexMesher, HexCollider>(planet)
                                            : assemble<CubeLattice, SmoothMesher, SmoothCollider>(planet);
}

}  // namespace terrella
