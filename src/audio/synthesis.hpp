#pragma once

#include <map>
#include <string>
#include <terrella/client/sound.hpp>
#include <terrella/terrain/material.hpp>

namespace terrella {

/// Every sound that Terrella ships, by name. They are made from noise and sines.
std::map<std::string, SoundSamples> built_in_sounds();

/// What follows "step/" and "dig/" in the names of a material's sounds.
std::string_view timbre_of(Material material, const MaterialInfo& info);

}  // namespace terrella
