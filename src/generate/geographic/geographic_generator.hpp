#pragma once

#include <memory>

#include "voxel/generator.hpp"

namespace terrella::geographic {

/// For the presets that have a Geography. Golden hashes pin its output. The lattice must outlive it.
std::unique_ptr<const Generator> make_generator(const Planet& planet, const Lattice& lattice);

}  // namespace terrella::geographic
