#include <fmt/format.h>

#include "base/text.hpp"
#include "ui/client.hpp"
#include "ui/hud/presentation.hpp"

namespace terrella {
namespace {

template <typename Value>
void add_named(std::map<std::string, Value>& values, std::string_view what, const std::string& name, Value value) {
  require_range(fmt::format("the length of the name of {}", what), double(name.size()), 1, 100);
  if (values.contains(name)) throw UsageError(fmt::format("there is already {} called '{}'", what, name));
  values[name] = std::move(value);
}

void validate(const PixelImage& image, std::string_view what) {
  for (const int side : {image.width, image.height}) require_range("a picture's side", side, 1, PixelImage::max_size);
  if (std::ssize(image.pixels) != image.width * image.height)
    throw UsageError(fmt::format("{} needs a pixel for each place", what));
}

}  // namespace

App::App(const std::string& name, const std::string& title)
    : Game(name), presentation_(std::make_unique<Presentation>()) {
  presentation_->title = title;
}

App::App(App&& other) noexcept = default;
App& App::operator=(App&& other) noexcept = default;
App::~App() = default;

void App::add_panel(double x, double y, std::function<void(Simulation&, Panel&)> fill) {
  require_range("a panel's x", x, 0, 1);
  require_range("a panel's y", y, 0, 1);
  presentation_->panels.push_back({x, y, std::move(fill)});
}

void App::on_draw(std::function<void(Simulation&, Canvas&)> draw) { presentation_->on_draw.push_back(std::move(draw)); }

void App::on_frame(std::function<void(Simulation&, const ClientFrame&)> handler) {
  presentation_->on_frame.push_back(std::move(handler));
}
void App::on_camera(std::function<void(Simulation&, CameraView&)> handler) {
  presentation_->on_camera.push_back(std::move(handler));
}
void App::on_title(std::function<void(ScreenPage&)> fill) { presentation_->fill_title = std::move(fill); }
void App::fill_hotbar(std::function<void(Simulation&, std::vector<ItemSlot>&)> fill) {
  presentation_->fill_hotbar = std::move(fill);
}

void App::add_screen(const std::string& name, std::function<void(Simulation&, ScreenPage&)> fill) {
  add_named(presentation_->screens, "a screen", name, std::move(fill));
}

void App::add_picture(const std::string& name, PixelImage image) {
  validate(image, fmt::format("the picture '{}'", name));
  add_named(presentation_->pictures, "a picture", name, std::move(image));
}

void App::set_images(Material material, MaterialImages images) {
  OwnTextures& textures = *presentation_->textures;
  if (material == Material::air || !Rules::of(*this).palette.has(material))
    throw UsageError("images need a material that the game has");
  if (images.cells != 1 && images.cells != 2 && images.cells != 4)
    throw UsageError("a material's images must be 1, 2 or 4 cells wide");
  require_range("the number of materials with images", double(textures.size() + 1 - textures.count(material)), 0, 64);
  const auto taken = [](PixelImage& image) {
    if (!image.pixels.empty()) validate(image, "a material's image");
    return OwnTexture::Map{image.width, image.height, std::move(image.pixels)};
  };
  textures[material] = {taken(images.colour), taken(images.normals), taken(images.roughness), images.cells};
}

void App::add_sound(const std::string& name, SoundSamples sound) {
  require_range("a sound's rate", sound.rate, 1000, 192'000);
  require_range("a sound's number of channels", sound.channels, 1, 2);
  require_range("a sound's length in seconds", double(sound.samples.size()) / sound.rate / sound.channels, 1e-6,
                SoundSamples::max_seconds + 1);
  sound.samples.resize(sound.samples.size() / std::size_t(sound.channels) * std::size_t(sound.channels));
  for (float& sample : sound.samples) sample = std::isnan(sample) ? 0 : std::clamp(sample, -1.0F, 1.0F);
  add_named(presentation_->sounds, "a sound", name, std::move(sound));
}

void App::add_flag(const std::string& flag, const std::string& value_name, const std::string& help,
                   std::function<void(const std::string&)> take) {
  if (flag.size() < 3 || !flag.starts_with("--") ||
      flag.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos || flag[2] == '-' ||
      flag == "--help" || flag == "--version")
    throw UsageError(fmt::format("'{}' cannot be a flag: use two hyphens, and then a-z, 0-9 and -", flag));
  add_named(presentation_->flags, "a flag", flag, {value_name, help, std::move(take)});
}

// A game's own flag takes the place of a built-in one, so that no flag that is added here later can break a game.
int App::run(int argc, char** argv) const {
  const auto start = [this](const Arguments& typed) {
    Arguments arguments = typed;
    for (const auto& [flag, own] : presentation_->flags) {
      if (const std::optional<std::string> value = arguments.take(flag)) own.take(*value);
    }
    if (arguments.has("--serve")) return serve(*this, arguments, planet, server);
    PlayRequest request = play_request_in(arguments, server);
    const bool wants_menu =
        shows.title_screen && !arguments.names_a_planet() && !request.hosting && !request.view.place;
    if (!arguments.has("--connect") && !wants_menu) request.world = open_or_create(arguments, planet);
    request.on_open = [&arguments] { arguments.announce_seed(); };
    run_client(*this, std::move(request));
  };
  Options built_in = multiplayer_options(server) + view_options() + planet_options(planet);
  std::erase_if(built_in, [this](const Option& option) { return presentation_->flags.contains(option.name); });
  Options options = {{"WORLD", "FILE",
                      shows.title_screen ? "A world file, made if it is missing. Without one, the menu opens"
                                         : "A world file, made if it is missing. Without one, nothing is saved"}};
  for (const auto& [flag, own] : presentation_->flags) options.push_back({flag, own.value_name, own.help});
  if (!presentation_->flags.contains("--serve")) options.push_back({"--serve", "", "Run a server, with no window"});
  return run_program({name(), presentation_->title, "--host --bind 0.0.0.0", options + built_in, start, version}, argc,
                     argv);
}

}  // namespace terrella
