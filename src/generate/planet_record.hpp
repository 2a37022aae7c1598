#pragma once

#include <map>
#include <vector>

#include "generate/catalogue.hpp"
#include "generate/planet.hpp"

namespace terrella {

/// A planet as a world file stores it and a server sends it.
struct PlanetRecord {
  using Values = std::map<std::string, std::string>;

  Values values;  ///< The parameters, the generator and a checksum, as text.
  std::shared_ptr<const std::vector<std::uint8_t>> attachment;  ///< Its maps and its geography, or null.
};

/// Cheap unless it has insets: the attachment is shared with the planet.
PlanetRecord record_of(const Planet& planet);

/// Of the catalogue, only what the record names is used. Throws a UsageError if the record is corrupt, and an Error if
/// this program cannot make its terrain.
Planet planet_from(const PlanetRecord& record, const GeneratorCatalogue& catalogue);
/// Whether it was made with GeneratorCatalogue::has_stand_ins, and needed one.
bool is_stand_in(const Planet& planet);

}  // namespace terrella
