#pragma once

namespace terrella {

class Simulation;

// The built-in systems.

/// Sets the Input of each CellDweller that has a Route.
void follow_routes(Simulation& simulation);

/// Moves each entity that has an Input, and applies the brushes that they ask for. Dwellers fall even without one.
void act_on_inputs(Simulation& simulation);

void move_bodies(Simulation& simulation);

}  // namespace terrella
