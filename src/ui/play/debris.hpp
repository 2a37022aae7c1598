#pragma once

#include "session/session.hpp"
#include "ui/play/particles.hpp"

namespace terrella {

/// Throws chips and dust from what an edit has dug out, or a little dust from what it has built.
void add_debris(const SeenEdit& edit, const Terrain& terrain, Particles& particles);

/// Throws drops from whatever near an eye has just fallen into a liquid, or is wading or swimming through one.
void add_splashes(Session& session, const Vec3& eye, double seconds, Particles& particles);

}  // namespace terrella
