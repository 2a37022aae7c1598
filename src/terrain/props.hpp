#pragma once

#include "terrain/survey.hpp"

namespace terrella {

class TerrainKind;

/// False if no tree or boulder reaches into a region.
bool may_have_props(const TerrainKind& kind, const Region& region);

/// Adds trees and boulders to a block that holds the bare ground. Where each stands depends on the landscape alone, so
/// blocks agree in whatever order they are made.
void add_props(const TerrainKind& kind, const Survey& survey, Block& block);

}  // namespace terrella
