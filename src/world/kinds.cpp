#include "world/kinds.hpp"

#include "hex/hex_kind.hpp"
#include "smooth/smooth_kind.hpp"

namespace terrella {

std::shared_ptr<const TerrainKind> make_kind(const Planet& planet) {
  validate(planet);
  if (planet.terrain == TerrainType::hex) return std::make_shared<HexKind>(planet);
  return std::make_shared<SmoothKind>(planet);
}

}  // namespace terrella
