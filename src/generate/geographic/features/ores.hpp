#pragma once

#include "generate/geographic/ground/survey.hpp"

namespace terrella::geographic {

/// Lays the geography's veins in the rock of a block. Levels that are too coarse to show them have none.
void add_ores(const Plan& plan, const Lattice& lattice, const Survey& survey, Block& block);

}  // namespace terrella::geographic
