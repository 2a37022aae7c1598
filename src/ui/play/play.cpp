#include "ui/play/play.hpp"

#include "sim/dweller/dweller.hpp"
#include "sim/walker.hpp"
#include "ui/hud/presentation.hpp"
#include "ui/play/cameras.hpp"
#include "ui/play/models.hpp"

namespace terrella {
namespace {

constexpr double radians_per_count = 0.0022;

}  // namespace

Play::Play(const App& app, Session& session, const Settings& settings, JobPool& jobs, MeshDevice& device)
    : app_(app),
      session_(session),
      settings_(settings),
      hotbar_(hotbar_of(app)),
      meshes_(session.state().terrain(), jobs, device),
      chase_forward_(own<Pose>().forward) {
  own<Toolbox>().material = hotbar_.front();
  if (app.toolbox) own<Toolbox>() = *app.toolbox;
  session_.tells_strokes = app.shows.tools;
}

Play::Status Play::status() const {
  const auto& pose = own<Pose>();
  const LocalFrame frame = LocalFrame::at(pose.position);
  const double heading = degrees(std::atan2(glm::dot(pose.forward, frame.east), glm::dot(pose.forward, frame.north)));
  return {.position = pose.position,
          .heading = glm::mod(heading, 360.0),
          .hour = hour_at(pose.position, session_.state().sun_longitude),
          .mode = !walks()                 ? "cell by cell"
                  : own<Walker>().flying   ? "flying"
                  : own<Walker>().swimming ? "swimming"
                                           : "walking",
          .dwelling = !walks(),
          .toolbox = own<Toolbox>(),
          .may = session_.state().avatar(session_.player()).abilities()};
}

std::optional<Control> Play::handle(const SDL_Event& event) {
  if (event.type == SDL_MOUSEMOTION) {
    const double scale = radians_per_count * settings_.sensitivity;
    turn(event.motion.xrel * scale, event.motion.yrel * (settings_.invert_y ? scale : -scale));
  } else if (event.type == SDL_MOUSEWHEEL && app_.shows.tools) {
    own<Toolbox>().radius = resize_brush(world().lattice(), own<Toolbox>().radius, event.wheel.y);
  } else if (event.type == SDL_KEYDOWN) {
    press(event.key.keysym);
  }
  const std::optional<Control> control = keys_.handle(event, settings_);
  if (control) act(*control);
  return control;
}

void Play::turn(double right, double up) {
  if (walks()) {
    own<Input>().turn += right;
    own<Input>().tilt += up;
  } else {
    chase_swing_ = std::remainder(chase_swing_ + right, radians(360));
    chase_pitch_ = std::clamp(chase_pitch_ + up, radians(-85), radians(15));
  }
}

void Play::look_towards(const ViewRequest& view) {
  if (walks())
    turn(view.heading ? radians(*view.heading - status().heading) : 0,
         view.pitch ? radians(*view.pitch) - own<Walker>().pitch : 0);
}

void Play::press(const SDL_Keysym& key) {
  if (const auto slot = std::size_t(key.scancode - SDL_SCANCODE_1); slot < hotbar_.size() && app_.shows.tools)
    own<Toolbox>().material = hotbar_[slot];
  if ((key.mod & KMOD_CTRL) != 0 && (key.sym == SDLK_y || key.sym == SDLK_z))
    session_.undo(key.sym == SDLK_y || (key.mod & KMOD_SHIFT) != 0);
}

void Play::act(Control control) {
  auto& input = own<Input>();
  auto& toolbox = own<Toolbox>();
  switch (control) {
    case Control::fly:
      input.toggle_flight = !input.toggle_flight;
      break;
    case Control::cells:
      if (world().lattice().columns() == nullptr) notice_ = "Moving cell by cell needs hex terrain";
      input.toggle_cells = !input.toggle_cells;
      chase_forward_ = own<Pose>().forward;
      chase_swing_ = 0;
      break;
    case Control::tool:
      if (app_.shows.tools) toolbox.tool = toolbox.tool == Tool::flatten ? Tool::build : Tool(int(toolbox.tool) + 1);
      break;
    case Control::shape:
      if (app_.shows.tools) toolbox.shape = session_.state().rules().next_shape(toolbox.shape);
      break;
    case Control::lamp:
      lamp_ = !lamp_;
      notice_ = lamp_ ? "Lamp on" : "Lamp off";
      break;
    case Control::later:
      session_.skip_hours(3);
      break;
    default:
      break;
  }
}

void Play::feed_tick() {
  auto& input = own<Input>();
  input.forward = keys_.axis(Control::forward, Control::back);
  input.right = keys_.axis(Control::right, Control::left);
  input.jump = keys_[Control::jump];
  input.descend = keys_[Control::descend];
  input.sprint = keys_[Control::sprint];
  input.dig = keys_[Control::dig];
  input.use = keys_[Control::use];
  for (std::size_t i = built_in_controls; i < settings_.keys.size(); ++i)
    input.hold(Action(i - built_in_controls), keys_[Control(i)]);
  // A tap waits for a dweller to finish what it is doing.
  const auto* dweller = session_.registry().try_get<CellDweller>(session_.player());
  if (dweller == nullptr || dweller->busy <= 1) keys_.forget_taps();
}

void Play::advance(double seconds) {
  time_ += seconds;
  session_.advance(seconds, [this] { feed_tick(); });
}

Scene Play::scene(double seconds) {
  Scene scene = {.parts = &world().terrain().parts(),
                 .palette = &world().terrain().palette(),
                 .meshes = &meshes_,
                 .sun_longitude = session_.state().sun_longitude,
                 .time = time_,
                 .lamp = lamp_};
  walks() ? show_walker(scene) : show_dweller(scene, seconds);
  scene.camera.field_of_view = radians(settings_.field_of_view);
  entities_.add_to(scene, session_, seconds);
  Presentation::of(app_).draw_models(session_.simulation(), scene);
  open_sky_ = std::lerp(open_sky_at(world().terrain(), scene.camera.position), open_sky_, std::exp(-2.5 * seconds));
  scene.open_sky = open_sky_;
  return scene;
}

void Play::show_walker(Scene& scene) {
  // The head turns at once, without waiting for a tick.
  auto [pose, walker] = std::pair(own<Pose>(), own<Walker>());
  look(pose, walker, own<Input>());
  pose.move_to(session_.shown_pose(session_.player()).position);
  walker.step_lag = 0;
  scene.camera = camera_at(walker.eye(pose), pose, walker.pitch);
  if (!status().may.edit) return;

  const auto& toolbox = own<Toolbox>();
  scene.highlight = aim(world().terrain(), pose, walker, toolbox, Tool::dig);
  const std::optional<Brush> target =
      scene.highlight ? scene.highlight : aim(world().terrain(), pose, walker, toolbox, toolbox.tool);
  if (target) add_block_outline(scene, world().lattice().cell_at(target->centre));
  // A game's own shape is shown by the box that holds it.
  if (scene.highlight && scene.highlight->shape > Shape::cylinder) scene.highlight->shape = Shape::box;
}

void Play::show_dweller(Scene& scene, double seconds) {
  const Pose pose = session_.shown_pose(session_.player());
  Pose behind = {pose.position, glm::mix(pose.forward, chase_forward_, std::exp(-5 * seconds))};
  behind.move_to(pose.position);
  chase_forward_ = behind.forward;
  scene.camera =
      chase_camera(world().terrain(), behind, chase_swing_, chase_pitch_, 4.5 * world().lattice().cell_size());
  const HexLattice* columns = world().lattice().columns();
  const auto* dweller = session_.registry().try_get<CellDweller>(session_.player());
  if (columns != nullptr && dweller != nullptr && status().may.edit)
    add_block_outline(scene, cell_in_front(*columns, *dweller));
}

}  // namespace terrella
