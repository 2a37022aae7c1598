#include "ui/settings.hpp"

#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace terrella {
namespace {

TEST(Settings, ComeBackFromTheirFile) {
  const ScratchFolder folder;
  EXPECT_TRUE(Settings::load(folder / "new/settings.toml") == Settings());
  Settings settings;
  settings.bind(Control::forward, Key{SDL_SCANCODE_S});
  settings.bind(Control::lamp, Key{SDL_SCANCODE_BACKSLASH});
  EXPECT_EQ(settings.key(Control::back), Key{SDL_SCANCODE_W});
  settings.bind(Control::map, key_named("", " ctrl + wheel UP"));
  settings.sensitivity = 2.5;
  settings.invert_y = true;
  settings.vsync = false;
  settings.name = "o\u2019neil \"\\";
  settings.field_of_view = 90;
  settings.quality = Quality::high;
  settings.resolution = 0.5;
  settings.save(folder / "new/settings.toml");
  EXPECT_TRUE(Settings::load(folder / "new/settings.toml") == settings);
}

TEST(Settings, TakeAFileAsPeopleTypeItAndNameWhatIsWrong) {
  const ScratchFolder folder;
  const auto load = [&folder](const std::string& text) { return Settings::load(folder.write("s.toml", text)); };
  const Settings typed = load(
      "\xef\xbb\xbf# mine\r\n\r\n[Keys]\r\nJUMP = \"left ctrl\"\r\n[VIDEO]\r\nField-Of-View = 80\r\nquality = \"LOW\"");
  EXPECT_EQ(typed.key(Control::jump), Key{SDL_SCANCODE_LCTRL});
  EXPECT_EQ(typed.field_of_view, 80);
  EXPECT_TRUE(typed.quality == Quality::low);
  EXPECT_TRUE(
      fails_with("s.toml:2: unknown key 'sensitivty'; did you mean 'sensitivity'?", [&] { load("\nsensitivty = 1"); }));
  EXPECT_TRUE(fails_with("s.toml:1: fly: 'Banana' is not a key", [&] { load("fly = \"Banana\""); }));
  EXPECT_TRUE(fails_with("already does something else", [&] { load("fly = \"K\"\nlamp = \"K\""); }));
  EXPECT_TRUE(fails_with("field_of_view must be from 40 to 110", [&] { load("field_of_view = 400"); }));
}

}  // namespace
}  // namespace terrella
