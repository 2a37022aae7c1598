// The goal, the player's health, the hotbar, and markers in the world.

#include "window/window.hpp"

namespace outpost {
namespace {

using Deed = Goal::Deed;

// The keys that the player has chosen, in brackets.
struct Keys {
  std::string dig, build, use, craft, pack_up, lamp, brake, get_out;
};

std::string in_brackets(const std::string& key) { return '[' + key + ']'; }
std::string slot_key(Item item) {
  return in_brackets(std::to_string(std::ranges::find(hotbar, item) - hotbar.begin() + 1));
}

// What to do, and how.
std::pair<std::string, std::string> words_for(const Goal& goal, const Keys& keys) {
  const std::string& item = info_of(goal.item).name;
  const std::string purpose = goal.purpose == Item::stone ? " for walls" : " for a " + info_of(goal.purpose).name;
  switch (goal.deed) {
    case Deed::mine:
      return {"Gather " + item + purpose, "Follow the marker, and hold " + keys.dig + " on it"};
    case Deed::hunt:
      return {"Hunt crawlers for shell" + purpose, "They come at night, and nest in ruins. " + keys.dig + " strikes"};
    case Deed::craft:
      return {"Make a " + item, "Press " + keys.craft + " to craft"};
    case Deed::build:
      return {"Build a shelter before night",
              "Choose stone " + slot_key(Item::stone) + ", and build walls with " + keys.build};
    case Deed::place:
      return {"Set up the " + item, "Choose it " + slot_key(goal.item) + ", aim at the ground, and press " +
                                        keys.build + ". " + keys.pack_up + " packs it up"};
    case Deed::fetch:
      return {"Fetch your pack", "What you carried lies where you fainted"};
    case Deed::defend:
      return {"Defend the beacon", "It charges while someone is near, and crawlers drain it"};
    case Deed::none:
      break;
  }
  return {};
}

void show_goal(Simulation& simulation, tl::Panel& panel) {
  const Goal* goal = own<Goal>(simulation);
  if (goal == nullptr || goal->deed == Deed::none) return;
  const auto [what, how] = words_for(*goal, simulation.registry().ctx().emplace<Keys>());
  panel.text(what, gold);
  if (goal->need > 0)
    panel.bar(double(goal->have) / goal->need, std::to_string(goal->have) + " of " + std::to_string(goal->need),
              {200, 140, 50});
  panel.text(how, grey);
}

void show_health_and_time(Simulation& simulation, tl::Panel& panel) {
  const Health* health = own<Health>(simulation);
  if (health == nullptr) return;
  panel.bar(double(health->points) / full_health, "Health",
            health->points > 35 ? tl::Panel::Colour{70, 160, 80} : tl::Panel::Colour{210, 60, 50});
  const double since_dawn = std::fmod(simulation.hour_at(own<tl::Pose>(simulation)->position) + 19, 24);
  if (since_dawn < 14) return panel.bar(1 - since_dawn / 14, "Daylight", {190, 160, 50});
  panel.bar((24 - since_dawn) / 10, "Night", {110, 80, 180});
  panel.text(simulation.registry().ctx().emplace<Keys>().lamp + " Lamp", grey);
}

void show_bag(Simulation& simulation, tl::Panel& panel) {
  const Bag* bag = own<Bag>(simulation);
  for (const Item item : {Item::copper, Item::iron, Item::crystal, Item::shell}) {
    if (bag != nullptr && bag->count(item) > 0) panel.text(std::to_string(bag->count(item)) + " " + info_of(item).name);
  }
}

void show_placing(Simulation& simulation, tl::Panel& panel) {
  const Bag* bag = own<Bag>(simulation);
  const Item held = bag != nullptr ? hotbar[own<tl::Input>(simulation)->slot % hotbar.size()] : Item::wood;
  if (!is_device(held) || bag->count(held) == 0 ||
      !simulation.registry().ctx().emplace<tl::ClientFrame>().screen.empty())
    return;
  if (site_for_device(simulation, simulation.local_player())) {
    panel.text(simulation.registry().ctx().emplace<Keys>().build + " Set it up here", gold);
  } else {
    panel.text("Aim at level ground near you", grey);
  }
}

void show_driving(Simulation& simulation, tl::Panel& panel) {
  const Keys& keys = simulation.registry().ctx().emplace<Keys>();
  if (own<tl::AttachedTo>(simulation) != nullptr)
    panel.text(keys.brake + " Brake    " + keys.get_out + " Get out", grey);
}

void fill_hotbar(Simulation& simulation, std::vector<tl::ItemSlot>& slots) {
  const Bag* bag = own<Bag>(simulation);
  if (bag == nullptr) return;
  for (const Item item : hotbar) slots.push_back(slot_for(item, bag->count(item)));
  const int level = tool_level(*bag);
  const std::string tool = level > 0 ? info_of(Item(int(Item::flint_pick) + level - 1)).name : "hands";
  slots[0] = {.picture = tool, .label = tool};
  slots[1].material = tl::Material::planks;
  slots[2].material = tl::Material::brick;
}

void draw_markers(Simulation& simulation, tl::Canvas& canvas) {
  const Goal* goal = own<Goal>(simulation);
  if (goal == nullptr) return;
  const auto metres = [&](const Vec3& place) { return int(glm::distance(place, own<tl::Pose>(simulation)->position)); };
  if (goal->place) {
    const std::string name = goal->deed == Deed::mine    ? info_of(goal->item).name
                             : goal->deed == Deed::hunt  ? "crawlers"
                             : goal->deed == Deed::fetch ? "pack"
                                                         : "beacon";
    canvas.label(*goal->place, name + "  " + std::to_string(metres(*goal->place)) + " m", gold, true);
  }
  if (const std::optional<Vec3> pod = simulation.shared<Mission>().pod; pod && metres(*pod) > 40)
    canvas.label(*pod, "pod  " + std::to_string(metres(*pod)) + " m", grey);
  // Without these, a bite from behind would come with no warning.
  for (const auto [entity, crawler, pose] : simulation.registry().view<Crawler, tl::Pose>().each()) {
    if (crawler.died_at == 0 && metres(pose.position) < 6)
      canvas.label(pose.position + pose.up() * 1.2, "!", {255, 80, 60}, true);
  }
}

void draw_bolts(Simulation& simulation, tl::Canvas& canvas, tl::Model model) {
  for (const Bolt& bolt : simulation.registry().ctx().emplace<std::vector<Bolt>>()) {
    if (simulation.ticks() > bolt.seen_at + 6) continue;
    const Vec3 forward = tl::up_at(bolt.to - bolt.from);
    const Vec3 right = tl::up_at(glm::cross(forward, bolt.from));
    for (int metre = 0; metre < glm::distance(bolt.from, bolt.to) - 0.5; ++metre)
      canvas.draw_turned(model, {bolt.from + forward * (metre + 0.5), right, forward, glm::cross(right, forward)});
  }
}

// It circles the ship while the ending is shown.
void circle_ship(Simulation& simulation, tl::CameraView& view) {
  const std::optional<Vec3> beacon = simulation.shared<Mission>().beacon;
  if (!beacon || simulation.registry().ctx().emplace<tl::ClientFrame>().screen != "ending") return;
  const tl::LocalFrame frame = tl::LocalFrame::at(*beacon);
  const double heading = double(simulation.ticks()) * 0.15;
  view.position = *beacon + frame.bearing(heading) * 32.0 + frame.up * 17.0;
  view.ahead = glm::normalize(*beacon + frame.up * 7.0 + frame.bearing(heading + 90) * 20.0 - view.position);
  view.up = frame.up;
  view.shows_player = true;
}

}  // namespace

void add_hud(tl::App& app, const Parts& parts) {
  app.on_frame([](Simulation& simulation, const tl::ClientFrame& frame) {
    const auto key = [&frame](const std::string& name) { return in_brackets(frame.key_for(name)); };
    auto& context = simulation.registry().ctx();
    context.insert_or_assign(Keys{key("dig"), key("use"), key("interact"), key("craft"), key("pack_up"), key("lamp"),
                                  key("jump"), key("descend")});
    context.insert_or_assign(tl::ClientFrame{.screen = frame.screen, .key_for = {}});
  });
  app.add_panel(0, 0, show_goal);
  app.add_panel(1, 0, show_health_and_time);
  app.add_panel(1, 1, show_bag);
  app.add_panel(0.5, 0.72, show_placing);
  app.add_panel(0.5, 0.8, show_driving);
  app.fill_hotbar(fill_hotbar);
  app.on_draw(draw_markers);
  app.on_draw(
      [bolt = parts.bolt](Simulation& simulation, tl::Canvas& canvas) { draw_bolts(simulation, canvas, bolt); });
  app.on_camera(circle_ship);
}

}  // namespace outpost
