#include "ui/play/play.hpp"

#include <fmt/format.h>

#include "game/mining.hpp"
#include "sim/body.hpp"
#include "sim/dweller/dweller.hpp"
#include "sim/walker.hpp"
#include "ui/hud/presentation.hpp"
#include "ui/play/cameras.hpp"
#include "ui/play/debris.hpp"
#include "ui/play/models.hpp"
#include "ui/screens/screen_context.hpp"
#include "ui/window/widgets.hpp"

namespace terrella {

Play::Play(const App& app, Session& session, const Devices& devices)
    : app_(app),
      session_(session),
      settings_(devices.settings),
      speaker_(devices.speaker),
      meshes_(session.state().terrain(), devices.jobs, devices.meshes),
      controls_(app, session, devices.settings, devices.pads),
      soundscape_(session, devices.speaker, app.sounds_like),
      chase_forward_(own<Pose>().forward) {
  session_.tells_strokes = app.shows.tools;
}

Play::Status Play::status() const {
  const auto& pose = own<Pose>();
  return {.position = pose.position,
          .heading = glm::mod(heading_of(pose.position, pose.forward), 360.0),
          .hour = hour_at(pose.position, session_.state().sun_longitude),
          .mode = session_.registry().all_of<AttachedTo>(session_.player()) ? "riding"
                  : !walks()                                                ? "cell by cell"
                  : own<Walker>().flying                                    ? "flying"
                  : own<Walker>().landing                                   ? "landing"
                  : own<Walker>().swimming                                  ? "swimming"
                                                                            : "walking",
          .dwelling = !walks(),
          .toolbox = own<Toolbox>(),
          .may = session_.state().avatar(session_.player()).abilities()};
}

void Play::look_towards(const ViewRequest& view) {
  if (walks())
    controls_.turn(view.heading ? radians(*view.heading - status().heading) : 0,
                   view.pitch ? radians(*view.pitch) - own<Walker>().pitch : 0);
}

void Play::act(Control control) {
  if (control == Control::cells) {
    if (world().lattice().columns() == nullptr) notice_ = "Moving cell by cell needs hex terrain";
    chase_forward_ = own<Pose>().forward;
  } else if (control == Control::lamp) {
    lamp_ = !lamp_;
    notice_ = lamp_ ? "Lamp on" : "Lamp off";
  }
}

void Play::advance(double seconds) {
  time_ += seconds;
  controls_.begin_frame(seconds);
  session_.advance(seconds, [this] { controls_.feed_tick(); });
  const ClientFrame frame = {seconds, screen_, controls_.take_presses(), [this](const std::string& name) {
                               const std::optional<Control> control = settings_.control_named(name);
                               if (!control) throw UsageError("there is no control called '" + name + "'");
                               return controls_.label_of(*control);
                             }};
  for (const auto& handler : Presentation::of(app_).on_frame) handler(session_.simulation(), frame);
  take_cues();
  unheard_edits_ = session_.take_seen_edits();
  for (const SeenEdit& edit : unheard_edits_) add_debris(edit, world().terrain(), particles_);
  if (time_ >= next_map_query_ && session_.state().avatar(session_.player()).abilities().map) {
    session_.ask_for_map({shows_map});
    next_map_query_ = time_ + 0.5;
  }
}

// A name may have come from a server, so one that is unknown ends nothing.
void Play::take_cues() {
  for (const Cue& cue : session_.state().take_cues()) {
    const bool is_sound = cue.kind == Cue::Kind::sound;
    if (cue.burst) {
      particles_.add(*cue.burst);
    } else if (is_sound ? !speaker_.has(cue.name)
                        : !cue.name.empty() && !Presentation::of(app_).screens.contains(cue.name)) {
      notice_ = fmt::format("The game has no {} called '{}'", is_sound ? "sound" : "screen", cue.name);
    } else if (is_sound) {
      speaker_.play({cue.name, cue.place, cue.volume, cue.pitch});
    } else {
      std::tie(screen_, subject_) = std::tie(cue.name, cue.subject);
    }
  }
}

void Play::draw_screen() {
  const entt::registry& registry = session_.registry();
  if (subject_ != entt::null && (!registry.valid(subject_) || registry.all_of<SleepingEntity>(subject_)))
    close_screen();
  if (!has_screen()) return;
  const Presentation& presentation = Presentation::of(app_);
  const gui::Panel panel(("screen " + screen_).c_str(), {0.5F, 0.45F}, true);
  ScreenContext context = {presentation, world().terrain().palette(), subject_};
  context.fill([&](ScreenPage& page) { presentation.screens.at(screen_)(session_.simulation(), page); });
  if (context.was_clicked) speaker_.play({.name = "click", .in_the_ear = true});
  if (context.is_closed) close_screen();
}

Scene Play::scene(double seconds, bool with_ghosts) {
  Scene scene = {.parts = &world().terrain().parts(),
                 .palette = &world().terrain().palette(),
                 .meshes = &meshes_,
                 .sun_longitude = session_.state().sun_longitude,
                 .time = time_,
                 .lamp = lamp_,
                 .textures = Presentation::of(app_).textures};
  if (walks()) {
    const auto [pose, walker] = shown_walker();
    scene.camera = camera_at(walker.eye(pose), pose, walker.pitch);
  } else {
    show_dweller(scene, seconds);
  }
  scene.camera.field_of_view = radians(settings_.field_of_view);
  const Presentation& presentation = Presentation::of(app_);
  const bool shows_player = presentation.direct_camera(session_.simulation(), scene.camera, !walks());
  piece_.reset();
  if (with_ghosts && session_.state().avatar(session_.player()).abilities().edit) show_ghosts(scene);
  labels_.clear();
  show_entities(session_, seconds, shows_player, scene, labels_);
  presentation.draw_canvas(session_.simulation(), scene, labels_);
  surroundings_.describe(scene, seconds);
  // They stand still while the game does.
  const double played = time_ - std::exchange(shown_at_, time_);
  add_splashes(session_, scene.camera.position, played, particles_);
  particles_.show(world().terrain(), gravity_on(world().planet()), played, scene);
  return scene;
}

std::pair<Pose, Walker> Play::shown_walker() {
  // The head turns at once, without waiting for a tick.
  auto [pose, walker] = std::pair(own<Pose>(), own<Walker>());
  if (session_.registry().all_of<AttachedTo>(session_.player())) pose = session_.shown_pose(session_.player());
  look(pose, walker, own<Input>());
  pose.move_to(session_.shown_pose(session_.player()).position);
  walker.step_lag = 0;
  return {pose, walker};
}

void Play::show_ghosts(Scene& scene) {
  constexpr double highest_cells = 150;
  Terrain& terrain = world().terrain();
  if (!walks()) {
    const auto* dweller = session_.registry().try_get<CellDweller>(session_.player());
    if (const HexLattice* columns = terrain.lattice().columns(); columns != nullptr && dweller != nullptr)
      add_block_outline(scene, cell_in_front(*columns, *dweller));
    return;
  }
  const auto [pose, walker] = shown_walker();
  const auto& toolbox = own<Toolbox>();
  const std::optional<Brush> digging = controls_.aimed(pose, walker, Tool::dig);
  // High up, with nothing in reach, a player is looking at the view.
  if (!digging && !toolbox.stroking && terrain.generator().has_ground() &&
      height_over_ground(terrain.generator(), pose.position) > highest_cells * terrain.lattice().cell_size())
    return;
  if (toolbox.piece != Toolbox::Piece::none) {
    piece_ = controls_.dragged(pose, walker);
    if (piece_) ghost_.show(scene, terrain, *piece_);
    return;
  }
  const Rules& rules = session_.state().rules();
  const std::optional<Brush> used =
      toolbox.material != Material::air ? controls_.aimed(pose, walker, toolbox.tool) : std::nullopt;
  if (digging && digging->radius == 0) add_block_outline(scene, terrain.lattice().cell_at(digging->centre));
  // A brush that is at work shows what it does.
  if (toolbox.stroking) return;
  if (digging && digging->radius > 0) digging_ghost_.show(scene, terrain, rules.completed(*digging), true);
  if (!used) return;
  const Brush brush = rules.completed(*used);
  if (!is_for_liquids(brush.tool)) return ghost_.show(scene, terrain, brush);
  Brush space = on_liquid(world(), gaze_of(pose, walker), brush);
  space.tool = Tool::build;
  ghost_.show(scene, terrain, space, false,
              brush.tool == Tool::pour ? world().nature()[brush.liquid].colour : Ghost::Colour{255, 255, 255});
}

void Play::show_dweller(Scene& scene, double seconds) {
  const Pose pose = session_.shown_pose(session_.player());
  Pose behind = {pose.position, glm::mix(pose.forward, chase_forward_, std::exp(-5 * seconds))};
  behind.move_to(pose.position);
  chase_forward_ = behind.forward;
  scene.camera = chase_camera(world().terrain(), behind, controls_.chase_swing, controls_.chase_pitch,
                              4.5 * world().lattice().cell_size());
}

}  // namespace terrella
