#include "client/game.hpp"

#include <fmt/core.h>

#include "client/cameras.hpp"
#include "client/models.hpp"
#include "dweller/dweller.hpp"
#include "engine/simulation.hpp"
#include "sim/tools.hpp"
#include "sim/walker.hpp"

namespace terrella {
namespace {

constexpr const char* player_name = "player";
constexpr double day_seconds = 24 * 60;
constexpr double radians_per_count = 0.0022;

// Such as "-12 dirt  +5 brick".
std::string describe(const Tally& tally) {
  std::string line;
  for (std::size_t i = 0; i < built_in_materials().size(); ++i) {
    const std::int64_t change = tally.added[i] - tally.removed[i];
    if (change != 0) line += fmt::format("{}{:+} {}", line.empty() ? "" : "  ", change, built_in_materials()[i].name);
  }
  return line;
}

PlayerRecord starting_record(OpenWorld& world, const ViewRequest& view) {
  const std::optional<PlayerRecord> saved = view.place ? std::nullopt : world.player(player_name);
  PlayerRecord record = saved ? *saved : new_player(world.terrain(), view.place);
  const LatLon place = view.place ? view.place->lat_lon : lat_lon_of(record.position);
  if (view.heading) record.forward = LocalFrame::at(place).bearing(*view.heading);
  if (view.pitch) record.pitch = radians(*view.pitch);
  if (view.hour) record.sun_longitude = sun_longitude_at(place, *view.hour);
  return record;
}

}  // namespace

Game::Game(std::unique_ptr<OpenWorld> world, const ViewRequest& view, const Settings& settings, JobPool& jobs,
           MeshDevice& device)
    : world_(std::move(world)),
      settings_(settings),
      simulation_(std::make_unique<Simulation>(*world_, jobs)),
      meshes_(world_->terrain(), jobs, device) {
  const PlayerRecord record = starting_record(*world_, view);
  player_ = simulation_->add_player(record);
  sun_longitude_ = record.sun_longitude;
  chase_forward_ = record.forward;
}

Game::~Game() = default;

Toolbox& Game::toolbox() const { return simulation_->registry().get<Toolbox>(player_); }

Game::Status Game::status() const {
  const auto& pose = simulation_->registry().get<Pose>(player_);
  const auto* walker = simulation_->registry().try_get<Walker>(player_);
  const LocalFrame frame = LocalFrame::at(pose.position);
  const double heading = degrees(std::atan2(glm::dot(pose.forward, frame.east), glm::dot(pose.forward, frame.north)));
  return {.position = pose.position,
          .heading = glm::mod(heading, 360.0),
          .hour = glm::mod(12 + (lat_lon_of(pose.position).longitude - sun_longitude_) / 15, 24.0),
          .mode = walker == nullptr  ? "cell by cell"
                  : walker->flying   ? "flying"
                  : walker->swimming ? "swimming"
                                     : "walking",
          .dwelling = walker == nullptr,
          .toolbox = toolbox()};
}

std::optional<Action> Game::handle(const SDL_Event& event) {
  if (event.type == SDL_MOUSEMOTION) {
    const double scale = radians_per_count * settings_.sensitivity;
    turn(event.motion.xrel * scale, event.motion.yrel * (settings_.invert_y ? scale : -scale));
  } else if (event.type == SDL_MOUSEWHEEL) {
    toolbox().radius = resize_brush(world_->kind(), toolbox().radius, event.wheel.y);
  } else if (event.type == SDL_KEYDOWN) {
    press(event.key.keysym);
  }
  const std::optional<Action> action = controls_.handle(event, settings_);
  if (action) act(*action);
  return action;
}

void Game::turn(double right, double up) {
  if (auto* input = simulation_->registry().try_get<WalkerInput>(player_)) {
    input->turn += right;
    input->tilt += up;
  } else {
    chase_swing_ = std::remainder(chase_swing_ + right, radians(360));
    chase_pitch_ = std::clamp(chase_pitch_ + up, radians(-85), radians(15));
  }
}

void Game::press(const SDL_Keysym& key) {
  if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_9) {
    toolbox().material = hotbar.at(std::size_t(key.scancode - SDL_SCANCODE_1));
  }
  if ((key.mod & KMOD_CTRL) == 0) return;
  if (key.sym == SDLK_y || (key.sym == SDLK_z && (key.mod & KMOD_SHIFT) != 0)) {
    notice_ = world_->redo() ? "Redone" : "Nothing to redo";
  } else if (key.sym == SDLK_z) {
    notice_ = world_->undo() ? "Undone" : "Nothing to undo";
  }
}

void Game::act(Action action) {
  auto* input = simulation_->registry().try_get<WalkerInput>(player_);
  switch (action) {
    case Action::fly:
      if (input != nullptr) input->toggle_flight = !input->toggle_flight;
      break;
    case Action::cells:
      if (!simulation_->set_dwelling(player_, input != nullptr)) notice_ = "Moving cell by cell needs hex terrain";
      chase_forward_ = simulation_->smooth_pose(player_).forward;
      chase_swing_ = 0;
      break;
    case Action::tool:
      toolbox().tool = toolbox().tool == Tool::flatten ? Tool::build : Tool(int(toolbox().tool) + 1);
      break;
    case Action::shape:
      toolbox().shape = toolbox().shape == Shape::cylinder ? Shape::sphere : Shape(int(toolbox().shape) + 1);
      break;
    case Action::lamp:
      lamp_ = !lamp_;
      notice_ = lamp_ ? "Lamp on" : "Lamp off";
      break;
    case Action::later:
      sun_longitude_ -= 45;
      break;
    default:
      break;
  }
}

void Game::feed_tick() {
  entt::registry& registry = simulation_->registry();
  const int ahead = controls_.axis(Action::forward, Action::back);
  const int aside = controls_.axis(Action::right, Action::left);
  if (auto* input = registry.try_get<WalkerInput>(player_)) {
    input->forward = ahead;
    input->right = aside;
    input->jump = controls_[Action::jump];
    input->descend = controls_[Action::descend];
    input->sprint = controls_[Action::sprint];
    registry.get<ToolInput>(player_) = {controls_.digs(), controls_.uses()};
  } else {
    // A tap waits for the dweller to finish what it is doing.
    if (registry.get<CellDweller>(player_).busy > 1) return;
    registry.get<DwellerInput>(player_) = {ahead, -aside, controls_.digs(), controls_.uses()};
  }
  controls_.forget_taps();
}

void Game::advance(double seconds) {
  time_ += seconds;
  sun_longitude_ = std::remainder(sun_longitude_ - 360 * seconds / day_seconds, 360);
  const std::uint64_t before = world_->terrain().edit_hash();
  simulation_->advance(seconds, [this] { feed_tick(); });
  if (world_->terrain().edit_hash() != before) notice_ = describe(simulation_->stroke_tally());
}

void Game::autosave() {
  PlayerRecord record = simulation_->record_of(player_);
  record.name = player_name;
  record.sun_longitude = std::round(sun_longitude_);
  world_->remember(record);
  world_->update();
}

Scene Game::scene(double seconds) {
  Scene scene = {
      .kind = &world_->kind(), .meshes = &meshes_, .sun_longitude = sun_longitude_, .time = time_, .lamp = lamp_};
  if (simulation_->registry().all_of<Walker>(player_)) {
    show_walker(scene);
  } else {
    show_dweller(scene, seconds);
  }
  scene.camera.field_of_view = radians(settings_.field_of_view);
  open_sky_ = std::lerp(open_sky_at(world_->terrain(), scene.camera.position), open_sky_, std::exp(-2.5 * seconds));
  scene.open_sky = open_sky_;
  return scene;
}

void Game::show_walker(Scene& scene) {
  // The head turns at once, without waiting for a tick.
  auto [pose, walker] =
      std::pair(simulation_->registry().get<Pose>(player_), simulation_->registry().get<Walker>(player_));
  look(pose, walker, simulation_->registry().get<WalkerInput>(player_));
  pose.move_to(simulation_->smooth_pose(player_).position);
  walker.step_lag = 0;
  scene.camera = camera_at(walker.eye(pose), pose, walker.pitch);

  scene.highlight = aim(world_->terrain(), pose, walker, toolbox(), Tool::dig);
  const std::optional<Brush> target =
      scene.highlight ? scene.highlight : aim(world_->terrain(), pose, walker, toolbox(), toolbox().tool);
  if (target) add_block_outline(scene, world_->kind().cell_at(target->centre));
}

void Game::show_dweller(Scene& scene, double seconds) {
  const auto& kind = dynamic_cast<const HexKind&>(world_->kind());
  const auto& dweller = simulation_->registry().get<CellDweller>(player_);
  const Pose pose = simulation_->smooth_pose(player_);
  Pose behind = {pose.position, glm::mix(pose.forward, chase_forward_, std::exp(-5 * seconds))};
  behind.move_to(pose.position);
  chase_forward_ = behind.forward;
  scene.camera = chase_camera(world_->terrain(), behind, chase_swing_, chase_pitch_, 4.5 * kind.cell_size());

  const bool moving = glm::distance(pose.position, pose_of(kind, dweller).position) > 0.05 * kind.cell_size();
  stride_ = moving ? stride_ + 17 * seconds : 0;
  add_explorer(scene, pose, stride_);
  add_block_outline(scene, cell_in_front(kind, dweller));
}

}  // namespace terrella
