#pragma once

#include <filesystem>
#include <terrella/world/access.hpp>

#include "generate/planet_record.hpp"
#include "store/world_store.hpp"

namespace terrella {

// A world is named by the path of a file, or by a PostgreSQL URL. These take either, and never replace a world.

bool is_url(std::string_view world);
/// A text that can be shown, whatever URL may be in it.
std::string without_passwords(std::string_view text);

bool world_exists(const std::filesystem::path& world);
void create_world(const std::filesystem::path& world, const Planet& planet);
std::unique_ptr<WorldStore> open_store(const std::filesystem::path& world, Access access,
                                       const GeneratorCatalogue& catalogue = {});
/// A consistent copy, even while the world is being written. Returns its planet's parameters.
PlanetRecord::Values copy_world(const std::filesystem::path& world, const std::filesystem::path& copy);

}  // namespace terrella
