#include "ui/play/controls.hpp"
#include <terrella/dweller/cells.hpp>

#include "sim/building/drag.hpp"
#include "ui/hud/presentation.hpp"

namespace terrella {
namespace {

constexpr double radians_per_count = 0.0022;
// Each second, with the stick all the way over.
constexpr double fastest_stick_turn = 3.5;

}  // namespace

Controls::Controls(const App& app, Session& session, const Settings& settings, const Gamepads& pads)
    : app_(app), session_(session), settings_(settings), pads_(pads), tools_(app, session) {}

void Controls::set_active(bool is_active) {
  keys_ = {};
  if (is_active) keys_.resume(settings_);
  is_active_ = is_active;
  own<Toolbox>().memory.is_cancelled = true;
}

std::string Controls::label_of(Control control) const {
  const std::string& button = settings_.buttons[std::size_t(control)];
  return uses_pad_ && !button.empty() ? button : key_label(settings_.key(control));
}

std::optional<Control> Controls::handle(const SDL_Event& event) {
  if (event.type == SDL_MOUSEMOTION) {
    const double scale = radians_per_count * settings_.sensitivity;
    turn(event.motion.xrel * scale, event.motion.yrel * (settings_.invert_y ? scale : -scale));
  }
  if (event.type == SDL_KEYDOWN || event.type == SDL_CONTROLLERBUTTONDOWN) uses_pad_ = event.type != SDL_KEYDOWN;
  const std::optional<Control> control = keys_.handle(event, settings_);
  // Ctrl+Shift+Z redoes, as it does in other programs.
  const bool is_shifted = event.type == SDL_KEYDOWN && (event.key.keysym.mod & KMOD_SHIFT) != 0;
  return act(control == Control::undo && is_shifted && settings_.key(Control::undo).with_ctrl ? Control::redo
                                                                                              : control);
}

void Controls::turn(double right, double up) {
  if (session_.registry().all_of<Walker>(session_.player())) {
    own<Input>().turn += right;
    own<Input>().tilt += up;
  } else {
    chase_swing = std::remainder(chase_swing + right, radians(360));
    chase_pitch = std::clamp(chase_pitch + up, radians(-85), radians(15));
  }
}

void Controls::choose_slot(std::size_t slot) {
  if (slot >= (Presentation::of(app_).fill_hotbar ? slots_.size() : tools_.materials().size())) return;
  slot_ = slot;
  tools_.choose_slot(slot);
}

void Controls::step_slot(int by) {
  const auto count = std::max<std::ptrdiff_t>(
      Presentation::of(app_).fill_hotbar ? std::ssize(slots_) : std::ssize(tools_.materials()), 1);
  choose_slot(std::size_t(((std::ptrdiff_t(slot_) + by) % count + count) % count));
}

std::optional<Brush> Controls::aimed(const Pose& pose, const Walker& walker, Tool tool) const {
  return aim(session_.state().terrain(), pose, walker, own<Toolbox>(), tool,
             session_.state().avatar(session_.player()).abilities());
}

std::optional<Brush> Controls::dragged(const Pose& pose, const Walker& walker) const {
  return piece_in_hand(session_.state().terrain(), pose, walker, own<Toolbox>(),
                       session_.state().avatar(session_.player()).abilities());
}

void Controls::use_clipboard(bool pastes) {
  const auto* walker = session_.registry().try_get<Walker>(session_.player());
  if (walker == nullptr || !session_.state().avatar(session_.player()).abilities().paste) return;
  std::optional<Brush> brush = aimed(own<Pose>(), *walker, Tool::dig);
  if (!brush) brush = aimed(own<Pose>(), *walker, Tool::build);
  if (brush) session_.use_clipboard({pastes, {*brush}});
}

void Controls::note_press(Control control) {
  if (std::size_t(control) >= built_in_controls)
    presses_ |= std::uint32_t{1} << (std::size_t(control) - built_in_controls);
}

std::optional<Control> Controls::act(std::optional<Control> control) {
  if (!control) return control;
  note_press(*control);
  tools_.act(*control);
  if (*control >= Control::first_slot && *control <= Control::last_slot)
    choose_slot(std::size_t(*control) - std::size_t(Control::first_slot));
  auto& input = own<Input>();
  switch (*control) {
    case Control::fly:
      input.toggle_flight = !input.toggle_flight;
      break;
    case Control::cells:
      input.toggle_cells = !input.toggle_cells;
      chase_swing = 0;
      break;
    case Control::interact:
      input.interact = true;
      break;
    case Control::undo:
    case Control::redo:
      session_.undo(*control == Control::redo);
      break;
    case Control::copy:
    case Control::paste:
      use_clipboard(*control == Control::paste);
      break;
    case Control::next_slot:
    case Control::previous_slot:
      step_slot(*control == Control::next_slot ? 1 : -1);
      break;
    case Control::later:
      session_.skip_hours(3);
      break;
    default:
      break;
  }
  return control;
}

void Controls::begin_frame(double seconds) {
  // Squaring the stick's travel makes fine aiming easier.
  const glm::dvec2 stick = is_active_ ? pads_.right_stick() : glm::dvec2(0);
  const glm::dvec2 swing = stick * glm::length(stick) * (fastest_stick_turn * settings_.sensitivity * seconds);
  turn(swing.x, settings_.invert_y ? -swing.y : swing.y);

  const auto& fill = Presentation::of(app_).fill_hotbar;
  if (!fill) return;
  slots_.clear();
  fill(session_.simulation(), slots_);
  slots_.resize(std::min<std::size_t>(slots_.size(), 9));
  if (slot_ < slots_.size()) slots_[slot_].is_selected = true;
  const Material held = slot_ < slots_.size() ? slots_[slot_].material.value_or(Material::air) : Material::air;
  own<Toolbox>().material = session_.state().terrain().palette().can_build_with(held) ? held : Material::air;
}

void Controls::feed_tick() {
  auto& input = own<Input>();
  const auto* dweller = session_.registry().try_get<CellDweller>(session_.player());
  glm::dvec2 stick = is_active_ ? pads_.left_stick() : glm::dvec2(0);
  if (dweller != nullptr) stick = glm::round(stick);
  input.forward = std::clamp(keys_.axis(Control::forward, Control::back) + stick.y, -1.0, 1.0);
  input.right = std::clamp(keys_.axis(Control::right, Control::left) + stick.x, -1.0, 1.0);
  input.jump = keys_[Control::jump];
  input.descend = keys_[Control::descend];
  input.sprint = keys_[Control::sprint];
  input.dig = keys_[Control::dig];
  input.use = keys_[Control::use];
  input.slot = std::uint8_t(slot_);
  for (std::size_t i = built_in_controls; i < settings_.keys.size(); ++i)
    input.hold(Action(i - built_in_controls), keys_[Control(i)]);
  // A tap waits for a dweller to finish what it is doing.
  if (dweller == nullptr || dweller->busy <= 1) keys_.forget_taps();
}

}  // namespace terrella
