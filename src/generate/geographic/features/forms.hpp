#pragma once

#include <terrella/terrain/geography.hpp>

#include "generate/geographic/dice.hpp"
#include "generate/limb.hpp"

namespace terrella::geographic {

/// How far a plant may reach from its foot, sideways, in metres.
double spread_of(const Geography::Plant& plant, double cell);
/// And upward.
double height_of(const Geography::Plant& plant, double cell);

/// Adds the limbs of one plant, of any form but a prefab, at some share of its full size. Leaves come before wood.
void grow(const Geography::Plant& plant, const Vec3& foot, double scale, Dice dice, std::vector<Limb>& limbs);

}  // namespace terrella::geographic
