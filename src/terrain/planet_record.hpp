#pragma once

#include <map>
#include <vector>

#include "terrain/planet.hpp"

namespace terrella {

/// A planet as a world file stores it and a server sends it.
struct PlanetRecord {
  using Values = std::map<std::string, std::string>;

  Values values;  ///< The parameters, the generator's version and a checksum, as text.
  std::shared_ptr<const std::vector<std::uint8_t>> attachment;  ///< The compressed heightmap, or null.
};

/// Cheap: the attachment is shared with the planet.
PlanetRecord record_of(const Planet& planet);

/// `landscape` is the program's own, if it has one; it is used only if the record names it. Throws a UsageError if the
/// record is corrupt, and an Error if it is sound but this program cannot make its terrain.
Planet planet_from(const PlanetRecord& record, const std::shared_ptr<const CustomLandscape>& landscape);

}  // namespace terrella
