#pragma once

#include "generate/classic/survey.hpp"

namespace terrella {

class Lattice;

/// False if no tree or boulder reaches into a region.
bool may_have_props(const Landscape& landscape, const Lattice& lattice, const Region& region);

/// Adds trees and boulders to a block that holds the bare ground. Where each stands depends on the landscape alone, so
/// blocks agree in whatever order they are made.
void add_props(const Landscape& landscape, const Lattice& lattice, const Survey& survey, Block& block);

}  // namespace terrella
