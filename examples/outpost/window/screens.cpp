// The title, crafting, a chest, and the ending.

#include "window/window.hpp"

namespace outpost {
namespace {

using Click = tl::ScreenPage::Click;

// Shows a bag as rows of slots, and tells of a click on one.
void show_items(tl::ScreenPage& page, const Bag& bag, const std::function<void(Item, Click)>& clicked) {
  auto held = bag.items.begin();
  for (int slot = 0; slot < 15; ++slot) {
    if (slot % 5 != 0) page.same_line();
    const bool is_empty = held == bag.items.end();
    const Click click = page.slot(is_empty ? tl::ItemSlot() : slot_for(held->first, held->second));
    if (!is_empty && click != Click::none) clicked(held->first, click);
    if (!is_empty) ++held;
  }
}

struct ChosenRecipe {
  Item item = Item::flint_pick;
};

void show_crafting(Simulation& simulation, tl::ScreenPage& page) {
  const Bag* bag = own<Bag>(simulation);
  if (bag == nullptr) return;
  const Mission& mission = simulation.shared<Mission>();
  Item& chosen = simulation.registry().ctx().emplace<ChosenRecipe>().item;
  page.title("Crafting");
  page.text("Recipes", grey);
  for (auto kind = std::size_t(Item::flint_pick); kind < item_kinds; ++kind) {
    const auto item = Item(kind);
    const std::string& name = info_of(item).name;
    if (item != Item::flint_pick && item != Item::door) page.same_line();
    if (page.slot({.picture = name,
                   .label = name,
                   .is_selected = item == chosen,
                   .is_dimmed = !can_craft(mission, *bag, item)}) != Click::none)
      chosen = item;
  }
  page.gap();
  page.text(info_of(chosen).name, gold);
  page.text(info_of(chosen).purpose);
  for (const auto& [part, count] : mission.cost_of(chosen)) {
    page.bar(double(bag->count(part)) / count,
             std::to_string(bag->count(part)) + " of " + std::to_string(count) + " " + info_of(part).name,
             bag->count(part) >= count ? tl::Panel::Colour{70, 160, 80} : tl::Panel::Colour{170, 90, 60});
  }
  if (page.button("Make it", can_craft(mission, *bag, chosen))) simulation.request(Craft{chosen});
  page.next_column();
  page.text("Your bag", grey);
  show_items(page, *bag, [](Item, Click) {});
}

void show_chest(Simulation& simulation, tl::ScreenPage& page) {
  const Bag* bag = own<Bag>(simulation);
  const auto* chest = simulation.registry().try_get<Bag>(page.subject());
  if (bag == nullptr || chest == nullptr) return;
  const auto mover = [&](int direction) {
    return [&, direction](Item item, Click click) {
      simulation.request(Stow{page.subject(), item, direction * (click == Click::left ? 9999 : 1)});
    };
  };
  page.title("Chest");
  page.text("In the chest", grey);
  show_items(page, *chest, mover(-1));
  page.text("Click to move all of a thing", grey);
  page.next_column();
  page.text("Your bag", grey);
  show_items(page, *bag, mover(1));
  page.text("Right-click to move one", grey);
}

void show_ending(Simulation& simulation, tl::ScreenPage& page) {
  const Mission& mission = simulation.shared<Mission>();
  page.title("Rescued!");
  page.text("The ship saw your light.");
  page.gap();
  page.text("Minutes on the planet: " + std::to_string(mission.rescued_at / tl::ticks_per_second / 60), gold);
  page.text("Crawlers beaten: " + std::to_string(mission.kills), gold);
  page.text("Blocks laid: " + std::to_string(Bag{mission.placed}.count(Item::stone)), gold);
  page.gap();
  if (page.button("Stay, and go on building")) page.close();
}

}  // namespace

void add_screens(tl::App& app, const Parts& parts) {
  app.on_title([](tl::ScreenPage& page) {
    page.title("Outpost");
    page.picture("title", 8);
    page.text("Your pod has crashed on a small planet. Mine, build, last the nights, and raise a beacon.", grey);
  });
  app.add_screen("crafting", show_crafting);
  app.add_screen("chest", show_chest);
  app.add_screen("ending", show_ending);
  app.on_frame([key = parts.craft](Simulation& simulation, const tl::ClientFrame& frame) {
    const Goal* goal = own<Goal>(simulation);
    if (!frame.pressed(key) || goal == nullptr) return;
    // It opens at what the goal calls for.
    const Item wanted = goal->deed == Goal::Deed::craft ? goal->item : goal->purpose;
    if (!info_of(wanted).recipe.empty()) simulation.registry().ctx().insert_or_assign(ChosenRecipe{wanted});
    simulation.open_screen(simulation.local_player(), frame.screen.empty() ? "crafting" : "");
  });
}

}  // namespace outpost
