#include "ui/play/controls.hpp"

#include <gtest/gtest.h>

#include "session/local_session.hpp"
#include "support/site.hpp"
#include "ui/play/playback.hpp"
#include "ui/window/typesetting.hpp"

namespace terrella {
namespace {

struct AtTheControls {
  explicit AtTheControls(App made) : app(std::move(made)) {}

  void run(int ticks) {
    for (int i = 0; i < ticks; ++i) {
      controls.begin_frame(tick_seconds);
      session.advance(tick_seconds, [this] { controls.feed_tick(); });
    }
  }
  void pad(SDL_Event event) {
    if (const auto change = pads.handle(event)) controls.handle(*change);
  }
  void push(SDL_GameControllerAxis axis, Sint16 value) {
    pad({.caxis = {.type = SDL_CONTROLLERAXISMOTION, .axis = Uint8(axis), .value = value}});
  }
  void tap(SDL_GameControllerButton button) {
    for (const Uint32 type : {SDL_CONTROLLERBUTTONDOWN, SDL_CONTROLLERBUTTONUP})
      pad({.cbutton = {.type = type, .button = Uint8(button)}});
    run(2);
  }
  void press_with_ctrl(SDL_Scancode place, SDL_Keycode letter) { press({place, letter, KMOD_LCTRL}); }
  void press(const SDL_Keysym& key, int times = 1) {
    for (int i = 0; i < 2 * times; ++i)
      controls.handle(SDL_Event{.key = {.type = i % 2 == 0 ? SDL_KEYDOWN : SDL_KEYUP, .keysym = key}});
    run(2);
  }
  void scroll(int way, int notches) {
    for (int i = 0; i < notches; ++i) controls.handle(SDL_Event{.wheel = {.type = SDL_MOUSEWHEEL, .y = way}});
  }
  Toolbox& toolbox() { return session.registry().get<Toolbox>(session.player()); }

  App app;
  World world{scenes::ball(TerrainType::hex)};
  JobPool jobs{0};
  LocalSession session{app, world, jobs, "ada"};
  Settings settings{&app};
  Gamepads pads;
  Controls controls{app, session, settings, pads};
};

TEST(Gamepad, WalksLooksPressesActionsAndBuildsOnlyFromASlotWithAMaterial) {
  App app;
  const Action wave = app.add_action("wave", "Wave", "G");
  app.pad_buttons["wave"] = "y";
  int waves = 0;
  app.add_system("waves", [&](Simulation& simulation) {
    waves += int{simulation.registry().get<Input>(simulation.local_player()).pressed(wave)};
  });
  app.fill_hotbar([](Simulation&, std::vector<ItemSlot>& slots) { slots = {{}, {.material = Material::gold}}; });
  AtTheControls player(std::move(app));
  Simulation& simulation = player.session.simulation();
  const Vec3 start = position_of(simulation, player.session.player());
  player.push(SDL_CONTROLLER_AXIS_LEFTY, -32767);
  player.push(SDL_CONTROLLER_AXIS_RIGHTY, 32767);
  player.run(8);
  player.push(SDL_CONTROLLER_AXIS_RIGHTY, 2000);
  player.run(52);
  player.push(SDL_CONTROLLER_AXIS_LEFTY, 0);
  EXPECT_GT(glm::distance(start, position_of(simulation, player.session.player())), 3);
  EXPECT_NEAR(simulation.registry().get<Walker>(player.session.player()).pitch, -3.5 * 8 * tick_seconds, 0.01);
  player.tap(SDL_CONTROLLER_BUTTON_Y);
  EXPECT_EQ(waves, 1);

  player.push(SDL_CONTROLLER_AXIS_TRIGGERLEFT, 32767);
  player.run(10);
  EXPECT_EQ(player.world.edit_count(), 0);
  player.tap(SDL_CONTROLLER_BUTTON_RIGHTSHOULDER);
  EXPECT_EQ(simulation.aim_of(player.session.player()).value_or(AimHit()).material, Material::gold);
}

TEST(Clipboard, CopiesWhatIsAimedAtAndPastesItAsOneStroke) {
  App app;
  app.toolbox = {.radius = 2.5};
  AtTheControls player(std::move(app));
  Simulation& simulation = player.session.simulation();
  const auto aim = [&] { return simulation.aim_of(player.session.player()).value_or(AimHit()); };
  player.controls.turn(0, -0.2);
  player.run(30);
  player.world.write({Tool::paint, Shape::box, aim().position, 2, Material::gold});
  player.press_with_ctrl(SDL_SCANCODE_C, SDLK_c);
  player.controls.turn(2, 0);
  player.run(2);
  EXPECT_EQ(aim().material, Material::grass);
  player.press_with_ctrl(SDL_SCANCODE_V, SDLK_v);
  EXPECT_EQ(aim().material, Material::gold);
  player.press_with_ctrl(SDL_SCANCODE_Z, SDLK_z);
  EXPECT_EQ(aim().material, Material::grass);
}

TEST(Keys, AnyActionCanBeReboundAndNoKeyDoesTwoThings) {
  AtTheControls player{App()};
  for (const Key& key : player.settings.keys)
    EXPECT_TRUE(!key.is_bound() || std::ranges::count(player.settings.keys, key) == 1);
  player.settings.bind(Control::fly, Key{SDL_SCANCODE_2});
  player.settings.bind(Control::undo, Key{SDL_SCANCODE_U});
  player.press({SDL_SCANCODE_2});
  EXPECT_TRUE(player.session.registry().get<Walker>(player.session.player()).flying);
  EXPECT_EQ(player.toolbox().material, Material::stone);
  player.press({SDL_SCANCODE_F});
  EXPECT_EQ(player.toolbox().material, Material::dirt);
  player.press_with_ctrl(SDL_SCANCODE_Z, SDLK_z);
  EXPECT_EQ(player.session.take_notice(), "");
  player.press({SDL_SCANCODE_U});
  EXPECT_EQ(player.session.take_notice(), "Nothing to undo");
  // On a German keyboard, Y is where an American one has Z.
  player.press_with_ctrl(SDL_SCANCODE_Z, SDLK_y);
  EXPECT_EQ(player.session.take_notice(), "Nothing to redo");
  player.press_with_ctrl(SDL_SCANCODE_C, SDLK_c);
  EXPECT_FALSE(player.session.registry().all_of<CellDweller>(player.session.player()));
}

TEST(ToolBar, SizesEachSidePicksAMaterialAndIsKeptForTheNextVisit) {
  App app;
  app.shows.building = true;
  AtTheControls player(std::move(app));
  player.controls.turn(0, -0.3);
  player.press({SDL_SCANCODE_B});
  player.press({SDL_SCANCODE_X});
  player.scroll(1, 5);
  player.press({SDL_SCANCODE_X}, 2);
  player.scroll(1, 2);
  player.press({SDL_SCANCODE_R}, 3);
  player.controls.handle(SDL_Event{.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_MIDDLE}});
  EXPECT_EQ(player.toolbox().material, Material::grass);
  player.world.write({Tool::paint, Shape::box, position_of(player.session.simulation(), player.session.player()), 9,
                      Material::gravel});
  player.controls.handle(SDL_Event{.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_MIDDLE}});

  LocalSession next(player.app, player.world, player.jobs, "ada");
  const ToolChoice tools(player.app, next);
  const auto& kept = next.registry().get<Toolbox>(next.player());
  EXPECT_EQ(glm::round(kept.sides), Vec3(6, 1, 3));
  EXPECT_TRUE(kept.shape == Shape::box && kept.turn == 45 && kept.material == Material::gravel);
  EXPECT_EQ(tools.materials()[2], Material::grass);
}

TEST(Typesetting, GivesEachCjkLetterItsOwnShape) {
  EXPECT_TRUE(is_simple_text("Ωmega Ж"));
  EXPECT_FALSE(is_simple_text("星"));
  // A font's boxes for letters that it lacks would each have about as much ink.
  const auto ink = [](std::string_view text) {
    return std::ranges::count_if(typeset(text, 40, 0).image.pixels, [](const auto& pixel) { return pixel[3] > 127; });
  };
  EXPECT_GT(ink("一"), 20);
  EXPECT_GT(ink("龘"), 3 * ink("一"));
}

TEST(Playback, BlendsTwoClipsInStepAndFadesToAnother) {
  AnimatedModel model(ModelMesh().add_box({}, Vec3(1), {}));
  for (const auto& [name, seconds] : {std::pair("walk", 2.0), std::pair("run", 1.0), std::pair("fall", 1.0)})
    model.add_clip(name, seconds, [](int, double phase) { return PartMotion{.shift = Vec3(phase)}; });
  Playback playback(0);
  const auto after = [&](const ModelAnimation& animation, float seconds) {
    Figure figure = {ModelData::of(model)};
    playback.advance(animation, seconds, figure);
    std::vector<std::array<long, 3>> moments;
    moments.reserve(figure.moments.size());
    for (const ClipMoment& moment : figure.moments)
      moments.push_back({long(moment.clip), std::lround(100 * moment.seconds), std::lround(100 * moment.weight)});
    return moments;
  };
  using Moments = std::vector<std::array<long, 3>>;
  EXPECT_EQ(after({.clip = "walk", .second_clip = "run", .blend = 0.5F}, 0.75F), (Moments{{0, 100, 50}, {1, 50, 50}}));
  EXPECT_EQ(after({.clip = "fall", .loops = false, .fade_seconds = 0.6F}, 0.3F),
            (Moments{{2, 30, 50}, {0, 140, 25}, {1, 70, 25}}));
  EXPECT_EQ(after({.clip = "fall", .loops = false, .fade_seconds = 0.6F}, 5), (Moments{{2, 100, 100}}));
}

}  // namespace
}  // namespace terrella
