#pragma once

namespace terrella {

class Simulation;

// The built-in systems.

/// Sets the Input of each Walker or CellDweller that has a Route.
void follow_routes(Simulation& simulation);

/// Moves each entity that has an Input, and applies the brushes that they ask for. Dwellers fall even without one.
void act_on_inputs(Simulation& simulation);

void move_bodies(Simulation& simulation);
void run_nature(Simulation& simulation);

}  // namespace terrella
