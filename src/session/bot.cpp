#include "session/bot.hpp"

#include <fmt/format.h>

namespace terrella {
namespace {

JoinOptions named_after(JoinOptions options, const Identity& identity) {
  options.name = "bot-" + identity.fingerprint().substr(0, 8);
  return options;
}

}  // namespace

Bot::Bot(const Game& game, JoinOptions options, const Habits& habits, JobPool& jobs)
    : Bot(game, std::move(options), Identity::generate(), habits, jobs) {}

Bot::Bot(const Game& game, JoinOptions options, const Identity& identity, const Habits& habits, JobPool& jobs)
    : session_(game, {named_after(std::move(options), identity), identity}, jobs),
      habits_(habits),
      random_(std::hash<std::string>()(identity.fingerprint())),
      edits_owed_(random(0, 1)) {}

// The spots lie along a spiral from pole to pole, which spreads them evenly.
void Bot::travel() {
  const int spot = int(random_() % unsigned(habits_.spots));
  session_.say(fmt::format("/mark next at {:.4f},{:.4f}",
                           degrees(std::asin(0.9 * ((2 * spot + 1.0) / habits_.spots - 1))),
                           std::remainder(137.5 * spot, 360)));
  session_.say("/travel next");
}

void Bot::advance(double seconds, bool works) {
  if (works) until_travel_ -= seconds;
  if (works && habits_.travel_interval && until_travel_ <= 0) {
    until_travel_ = *habits_.travel_interval * random(0.5, 1.5);
    travel();
  }
  session_.advance(seconds, [&] { session_.registry().replace<Input>(session_.player(), works ? decide() : Input()); });
}

Input Bot::decide() {
  entt::registry& registry = session_.registry();
  const auto [pose, walker] = registry.try_get<Pose, Walker>(session_.player());
  if (walker == nullptr) return {};
  const Lattice& lattice = session_.state().terrain().lattice();
  const double scale = std::max(1.0, lattice.cell_size());
  const LocalFrame frame = LocalFrame::at(pose->position);
  // Groups lie along a spiral from where they start, or from where an operator has put them.
  if (glm::distance(std::exchange(last_position_, pose->position), pose->position) > 50 * scale || !home_) {
    home_ = pose->position + frame.bearing(137.5 * habits_.group) * (20 * scale * std::sqrt(habits_.group));
    ticks_to_go_ = 0;
  }
  if (--ticks_to_go_ <= 0) {
    ticks_to_go_ = int(random(1, 3) * ticks_per_second);
    goal_ = *home_ + frame.bearing(random(0, 360)) * (random(0, 8) * scale);
    pitch_ = radians(random(-55, -25));
  }

  const Vec3 to_goal = flatten(goal_ - pose->position, frame.up);
  Input input = {
      .forward = glm::length(to_goal) > 1 ? 1.0 : 0.0,
      .jump = walker->swimming || (walker->grounded && glm::length(walker->velocity) < 1 && random(0, 1) < 0.05),
      .turn = std::clamp(std::atan2(glm::dot(to_goal, pose->right()), glm::dot(to_goal, pose->forward)), -0.08, 0.08),
      .tilt = std::clamp(pitch_ - walker->pitch, -0.05, 0.05)};
  auto& toolbox = registry.get<Toolbox>(session_.player());
  // A click that hit nothing is tried again. The button is let go after each that did.
  edits_owed_ = std::min(edits_owed_ + habits_.edits_per_second * tick_seconds - (toolbox.stroking ? 1 : 0), 3.0);
  if (edits_owed_ < 1 || toolbox.stroking) return input;
  constexpr std::array materials = {Material::brick, Material::planks, Material::stone, Material::sand};
  toolbox.material = materials[random_() % materials.size()];
  toolbox.radius = resize_brush(lattice, 0, int(random_() % 4));
  // Where liquids flow, a few of their clicks pour or drain.
  constexpr std::array tools = {Tool::pour, Tool::pour, Tool::drain};
  const std::size_t pick = session_.state().world().rules().flow ? random_() % 12 : tools.size();
  toolbox.tool = pick < tools.size() ? tools[pick] : Tool::build;
  // Digging more when high up, and building more when low down, keeps the group together.
  input.dig = random(-6, 6) * scale < glm::length(pose->position) - glm::length(*home_);
  input.use = !input.dig;
  return input;
}

}  // namespace terrella
