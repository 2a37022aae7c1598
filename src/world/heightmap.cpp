#include "terrain/heightmap.hpp"

#include <fmt/core.h>

#include <terrella/world/heightmap.hpp>

#include "formats/height_image.hpp"

namespace terrella {
namespace {

// `read` gives the samples. An Error from it, or about them, comes to start with `name`.
template <typename Read>
Planet with_heights_from(Planet planet, const std::string& name, const HeightmapOptions& options, Read&& read) {
  planet.heightmap.reset();
  validate(planet);
  MapPlacement placement = {options.height_scale.value_or(1), options.height_offset.value_or(0), options.left_longitude,
                            options.detail};
  validate(placement);

  HeightGrid grid;
  std::vector<std::string> warnings;
  try {
    HeightImage image = read();
    if (image.has_colours()) {
      warnings.emplace_back(
          "its colour channels differ, so it was read as brightness (0.299 red + 0.587 green + 0.114 blue); a "
          "heightmap should be grey");
    }
    if (const std::int64_t gaps = fill_gaps(image.width(), image.height(), image.samples()); gaps > 0)
      warnings.push_back(
          fmt::format("{} of its samples have no data, and were filled in from those around them", gaps));
    grid = quantise_heights(image.width(), image.height(), image.samples());
  } catch (const Error& fault) {
    throw Error(fmt::format("{}: {}", name, fault.what()));
  }

  if (!options.height_scale && !options.height_offset) fit_to_planet(grid, planet, placement);
  planet.heightmap = std::make_shared<const Heightmap>(std::move(grid), placement);
  validate(planet);
  for (const std::string& warning : warnings) {
    if (options.warn) options.warn(fmt::format("{}: {}", name, warning));
  }
  return planet;
}

}  // namespace

Planet with_heightmap(Planet planet, const std::filesystem::path& path, const HeightmapOptions& options) {
  return with_heights_from(std::move(planet), path.string(), options,
                           [&] { return read_height_image(path, options.raw); });
}

Planet with_heightmap(Planet planet, std::span<const float> samples, int width, const HeightmapOptions& options) {
  if (width < 1 || std::ssize(samples) % width != 0)
    throw UsageError(fmt::format("a heightmap's {} samples do not make rows of {}", samples.size(), width));
  return with_heights_from(std::move(planet), "the heightmap", options, [&] {
    HeightImage image(width, std::ssize(samples) / width);
    std::ranges::copy(samples, image.samples().begin());
    return image;
  });
}

}  // namespace terrella
