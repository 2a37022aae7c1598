// What Outpost's players see and hear.
#pragma once

#include <terrella/client/app.hpp>

#include "rules/rules.hpp"

namespace outpost {

inline constexpr tl::Panel::Colour gold = {255, 205, 110};
inline constexpr tl::Panel::Colour grey = {190, 200, 215};

// Null until it has arrived from the server.
template <typename Component>
const Component* own(Simulation& simulation) {
  return simulation.registry().try_get<Component>(simulation.local_player());
}

// Each item has a picture under its name.
inline tl::ItemSlot slot_for(Item item, int count) {
  return {.picture = info_of(item).name, .count = count, .label = info_of(item).name, .is_dimmed = count == 0};
}

void add_hud(tl::App& app, const Parts& parts);
void add_screens(tl::App& app, const Parts& parts);
void add_pictures(tl::App& app);
void add_sounds(tl::App& app);

}  // namespace outpost
