#include <fmt/format.h>

#include <terrella/game/animated_model.hpp>

#include "base/text.hpp"
#include "commands.hpp"

#if TERRELLA_GRAPHICS
#include "ui/client.hpp"
#include "ui/snapshot.hpp"
#endif

namespace terrella {
namespace {

std::size_t clip_in(const std::string& typed, const std::vector<AnimatedModel::Clip>& clips) {
  if (clips.empty()) throw UsageError("--animation: the model has none");
  std::vector<std::string_view> names(clips.size());
  std::ranges::transform(clips, names.begin(), &AnimatedModel::Clip::name);
  if (const auto exact = std::ranges::find(names, typed); exact != names.end())
    return std::size_t(exact - names.begin());
  if (parse_number(typed)) return std::size_t(require_integer("--animation", typed, 0, int(clips.size()) - 1));
  return parse_choice("--animation", typed, names);
}

void describe_model(const Arguments& arguments) {
  if (arguments.has("--time") && !arguments.has("--animation")) throw UsageError("--time needs --animation");
  const double seconds = arguments.number("--time", 0, 1e6).value_or(0);
  const AnimatedModel model = AnimatedModel::read(arguments.text("FILE"));
  const std::optional<std::size_t> clip = arguments.has("--animation")
                                              ? std::optional(clip_in(arguments.text("--animation"), model.clips()))
                                              : std::nullopt;
  if (arguments.has("--output")) {
#if TERRELLA_GRAPHICS
    Arguments of_view = arguments;
    of_view.take("--time");
    require_png(arguments.text("--output"));
    OutputFile file(arguments.text("--output"));
    write_png(draw_model(model, clip, seconds, view_in(of_view)), file);
#else
    throw Error("this build has no graphics; build again with -DTERRELLA_GRAPHICS=ON");
#endif
  }
  Field::Rows animations;
  for (const auto& [name, length] : model.clips()) animations.push_back({{"name", name}, {"seconds", length}});
  const auto [low, high] = model.bounds(clip, seconds);
  const Field::Group bounds = {
      {{"min", std::vector{low.x, low.y, low.z}}, {"max", std::vector{high.x, high.y, high.z}}}};
  print_report({{"triangles", std::uint64_t{model.triangles()}}, {"animations", animations}, {"bounds", bounds}},
               arguments.has("--json"));
}

}  // namespace

Command model_command() {
  return {"model",
          "Describe a glTF model as a game would load it",
          "model fox.glb --animation Walk --time 0.3 -o fox.png",
          {{"FILE", "FILE", "A .gltf or .glb file", true},
           {"--animation", "NAME|N", "Pose it by this animation, which may be given by its number from 0"},
           {"--time", "S", "So many seconds into that; default 0"},
           {"-o,--output", "OUT.png", "Draw it"},
           {"--size", "WxH", "Of that picture; default 1280x720"},
           {"--device", "N|NAME", "A graphics device's number, or part of its name; default: the best"},
           json_option()},
          describe_model};
}

}  // namespace terrella
