// Doors, chests, turrets, rovers and the beacon.

#include "rules/rules.hpp"

namespace outpost {
namespace {

// Gives a device all that follows from what it is.
void fit_out(Simulation& simulation, entt::entity entity) {
  entt::registry& registry = simulation.registry();
  const Device device = registry.get<Device>(entity);
  registry.emplace_or_replace<tl::Appearance>(entity, parts_of(simulation).devices.at(device.item));
  if (device.item == Item::rover) {
    registry.emplace_or_replace<tl::CarriedLight>(
        entity, tl::CarriedLight{
                    .brightness = 3, .range = 40, .offset = {0, 1.5, 0.7}, .direction = {0, 1, -0.15}, .cone = 0.6F});
    return;
  }
  tl::EntityShape shape = {.centre = {0, 0, 0.4}, .size = {0.5, 0.35, 0.4}};
  tl::ModelAnimation animation = {"idle"};
  if (device.item == Item::door) {
    shape = {.centre = {0, 0, 1.1}, .size = {0.75, 0.12, 1.1}, .is_solid = !device.is_open};
    animation = {.clip = device.is_open ? "open" : "shut", .fade_seconds = 0.35F};
    registry.emplace_or_replace<tl::UsePrompt>(entity, device.is_open ? "Shut" : "Open");
  } else if (device.item == Item::chest) {
    if (!registry.all_of<Bag>(entity)) registry.emplace<Bag>(entity);
    registry.emplace_or_replace<tl::UsePrompt>(entity, "Open the chest");
  } else if (device.item == Item::turret) {
    shape = {tl::Shape::cylinder, {0, 0, 0.7}, {0.35, 0.35, 0.7}};
  } else {
    shape = {tl::Shape::cylinder, {0, 0, 2}, {0.7, 0.7, 2}};
    registry.emplace_or_replace<tl::LoopingSound>(entity, "hum");
    registry.emplace_or_replace<tl::CarriedLight>(
        entity, tl::CarriedLight{.colour = {120, 235, 255}, .brightness = 3, .range = 26, .offset = {0, 0, 4.6}});
  }
  registry.emplace_or_replace<tl::EntityShape>(entity, shape);
  registry.emplace_or_replace<tl::ModelAnimation>(entity, animation);
}

void place(Simulation& simulation, entt::entity player, Item item) {
  entt::registry& registry = simulation.registry();
  const std::optional<tl::AimHit> aim = site_for_device(simulation, player);
  if (!aim || !aim->cell || (item == Item::beacon && simulation.shared<Mission>().beacon)) return;
  tl::Pose pose = registry.get<tl::Pose>(player);
  pose.move_to(aim->position);
  const entt::entity entity = item == Item::rover ? make_rover(simulation, pose) : simulation.cell_entity(*aim->cell);
  registry.get<Bag>(player).add(item, -1);
  if (item != Item::rover) registry.replace<tl::Pose>(entity, pose);
  registry.emplace<Device>(entity, item);
  fit_out(simulation, entity);
  simulation.update_shared<Mission>([item, place = pose.position](Mission& mission) {
    ++mission.placed[item];
    if (item == Item::beacon && !mission.beacon) mission.beacon = place;
  });
  simulation.play_sound("clunk", pose.position);
  if (item == Item::beacon)
    simulation.announce("The beacon is charging, and every crawler has heard it. Keep them off it!");
}

// Hands a device over, with whatever is in it.
void take_up(Simulation& simulation, entt::entity player, const Vec3& place, const Device& device) {
  simulation.update_shared<Mission>([item = device.item](Mission& mission) {
    --mission.placed[item];
    if (item == Item::beacon && mission.rescued_at == 0) mission.beacon.reset();
  });
  give(simulation, player, place, {{{device.item, 1}}});
  simulation.play_sound("clunk", place, 1, 1.3F);
}

void pack_up(Simulation& simulation, entt::entity player) {
  entt::registry& registry = simulation.registry();
  const std::optional<tl::AimHit> aim = simulation.aim_of(player);
  if (!aim || aim->entity == entt::null || !registry.all_of<Device>(aim->entity)) return;
  take_up(simulation, player, aim->position, registry.get<Device>(aim->entity));
  if (auto* inside = registry.try_get<Bag>(aim->entity)) registry.get<Bag>(player).take_all(*inside);
  registry.destroy(aim->entity);
}

// That of the button in the tick before.
struct WasPlacing {};

void place_and_pack(Simulation& simulation) {
  entt::registry& registry = simulation.registry();
  for (const entt::entity player : registry.view<tl::Player>()) {
    const tl::Input input = registry.get<tl::Input>(player);
    const bool is_click = registry.remove<WasPlacing>(player) == 0 && input.use;
    if (input.use) registry.emplace<WasPlacing>(player);
    const Item held = hotbar[input.slot % hotbar.size()];
    if (is_click && is_device(held) && registry.get<Bag>(player).count(held) > 0) place(simulation, player, held);
    if (input.pressed(parts_of(simulation).pack_up)) pack_up(simulation, player);
  }
}

void use(Simulation& simulation, entt::entity player, const tl::AimHit& aim) {
  auto* device = aim.entity != entt::null ? simulation.registry().try_get<Device>(aim.entity) : nullptr;
  if (device != nullptr && device->item == Item::chest) simulation.open_screen(player, "chest", aim.entity);
  if (device == nullptr || device->item != Item::door) return;
  device->is_open = !device->is_open;
  simulation.play_sound("creak", aim.position, 1, device->is_open ? 1 : 0.8F);
  fit_out(simulation, aim.entity);
}

void fire_turrets(Simulation& simulation) {
  if (!every(simulation, 0.75)) return;
  for (auto [turret, device, pose] : simulation.registry().view<Device, tl::Pose>().each()) {
    if (device.item != Item::turret) continue;
    const Vec3 muzzle = pose.position + pose.up() * 1.3;
    const entt::entity target = crawler_in_sight(simulation, turret, muzzle, 18);
    if (target == entt::null) continue;
    const Vec3 toward = tl::flatten(place_of(simulation, target) - muzzle, pose.up());
    if (glm::length(toward) > 0.1) pose.forward = glm::normalize(toward);
    shoot(simulation, muzzle, target, 14, turret);
  }
}

}  // namespace

std::optional<tl::AimHit> site_for_device(Simulation& simulation, entt::entity player) {
  const std::optional<tl::AimHit> aim = simulation.aim_of(player);
  return aim && aim->entity == entt::null && glm::dot(aim->normal, tl::up_at(aim->position)) > 0.5 ? aim : std::nullopt;
}

void add_devices(tl::Game& game) {
  game.save<Device>("device");
  game.replicate<Device>("device");
  game.on_cell_lost<Device>(take_up);
  game.on_cell_lost<Bag>(give);
  game.on_use(use);
  game.add_system("devices", place_and_pack);
  game.add_system("turrets", fire_turrets);
}

}  // namespace outpost
