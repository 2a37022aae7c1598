#include <terrella/dweller/cells.hpp>
#include <terrella/sim/falling.hpp>
#include <terrella/sim/rigid_bodies.hpp>

#include "game/rules.hpp"

namespace terrella {
namespace {

// A Column can be made only by a grid, but is the same in every grid that is fine enough to have it.
void column_fields(Column& column, auto& visit) {
  std::array address = {column.patch(), column.x(), column.y()};
  visit(address);
  if constexpr (std::remove_reference_t<decltype(visit)>::reads)
    column = GeodesicGrid(GeodesicGrid::max_resolution).column(address[0], address[1], address[2]);
}

void saved_fields(CellDweller& dweller, auto& visit) {
  column_fields(dweller.heading.column, visit);
  visit(dweller.heading.side, dweller.heading.bear_left, dweller.layer, dweller.busy, dweller.falling);
}

void saved_fields(Route& route, auto& visit) {
  column_fields(route.goal.column, visit);
  visit(route.goal.layer, route.limits.drop, route.limits.cells, route.status, route.place, route.target, route.within,
        route.goes_nearest, route.keeps_apart);
}

void saved_fields(Input& input, auto& visit) {
  visit(input.forward, input.right, input.jump, input.descend, input.sprint, input.dig, input.use, input.actions,
        input.slot);
}

void saved_fields(Toolbox& toolbox, auto& visit) {
  visit(toolbox.tool, toolbox.shape, toolbox.material, toolbox.radius, toolbox.sides, toolbox.turn, toolbox.piece,
        toolbox.wall_height, toolbox.liquid);
}

// For those that have no `fields` of their own.
template <typename Component>
SavedType saved_type(const char* name) {
  return {name, 1, entt::type_hash<Component>::value(),
          [](const void* component, detail::Writer& to) {
            Component copy = *static_cast<const Component*>(component);
            saved_fields(copy, to);
          },
          [](entt::registry& registry, entt::entity entity, detail::Reader& from) {
            Component component{};
            saved_fields(component, from);
            if (from.is_finished()) registry.emplace_or_replace<Component>(entity, component);
          }};
}

template <typename Component>
void replicate_and_save(Game& game, const std::string& name) {
  game.replicate<Component>(name);
  game.save<Component>(name);
}

}  // namespace

// Worlds store these names.
void add_built_in_components(Game& game) {
  game.replicate<Player>("terrella::Player");
  replicate_and_save<Abilities>(game, "terrella::Abilities");
  replicate_and_save<Appearance>(game, "terrella::Appearance");
  replicate_and_save<AttachedTo>(game, "terrella::AttachedTo");
  replicate_and_save<CellAnchor>(game, "terrella::CellAnchor");
  replicate_and_save<EntityShape>(game, "terrella::EntityShape");
  replicate_and_save<FloatingLabel>(game, "terrella::FloatingLabel");
  replicate_and_save<LoopingSound>(game, "terrella::LoopingSound");
  replicate_and_save<ModelAnimation>(game, "terrella::ModelAnimation");
  replicate_and_save<TheWorld>(game, "terrella::TheWorld");
  replicate_and_save<UsePrompt>(game, "terrella::UsePrompt");
  replicate_and_save<CarriedLight>(game, "terrella::CarriedLight");
  replicate_and_save<FallingPiece>(game, "terrella::FallingPiece");
  replicate_and_save<RigidBody>(game, "terrella::RigidBody");
  game.save<RigidHinge>("terrella::RigidHinge");
  game.save<RigidMotion>("terrella::RigidMotion");
  game.save<RigidWheels>("terrella::RigidWheels");
  game.save<Body>("terrella::Body");
  game.save<Pose>("terrella::Pose");
  game.save<PoseRotation>("terrella::PoseRotation");
  game.save<Replicated>("terrella::Replicated");
  game.save<Walker>("terrella::Walker");
  std::vector<SavedType>& saved = Rules::of(game).saved;
  saved.insert(saved.end(), {saved_type<CellDweller>("terrella::CellDweller"), saved_type<Input>("terrella::Input"),
                             saved_type<Route>("terrella::Route"), saved_type<Toolbox>("terrella::Toolbox")});
}

}  // namespace terrella
