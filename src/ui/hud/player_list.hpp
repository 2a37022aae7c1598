#pragma once

#include "session/session.hpp"

namespace terrella {

void draw_player_list(Session& session);

}  // namespace terrella
