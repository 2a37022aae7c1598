#include <algorithm>

#include "generate/heightmap/heightmap.hpp"

#include <fmt/format.h>

#include <terrella/world/heightmap.hpp>

#include "exchange/heights/height_image.hpp"
#include "generate/heightmap/flat_sea.hpp"

namespace terrella {
namespace {

bool has_room(const Planet& planet, const HeightGrid& grid, const MapPlacement& placement) {
  const auto [first, last] = std::ranges::minmax(grid.codes);
  return std::ranges::all_of(std::array{first, last}, [&](std::uint16_t code) {
    const double share =
        ((grid.base + grid.step * code) * placement.height_scale + placement.height_offset) / planet.radius;
    return share > -Heightmap::deepest_share && share < Heightmap::highest_share;
  });
}

// Options win over the file's tags, and heights of which neither says anything are fitted to the planet.
std::shared_ptr<const Heightmap> place_image(HeightImage image, const Planet& planet, const HeightmapOptions& options) {
  const MapTags& tags = image.tags;
  const auto quantised = [&] {
    HeightGrid made = quantise_heights(image.width(), image.height(), image.samples());
    made.rows_on_poles = tags.rows_on_poles;
    return made;
  };
  HeightGrid grid = quantised();
  const bool longitude_is_given =
      options.force_left_longitude || options.left_longitude != HeightmapOptions().left_longitude;
  const double left =
      longitude_is_given || !tags.left_longitude ? options.left_longitude - tags.seam_inset : *tags.left_longitude;
  MapPlacement placement = {options.height_scale.value_or(tags.scale), options.height_offset.value_or(tags.offset),
                            left < -360 ? left + 360 : left, options.detail};

  const bool is_tagged = tags.scale != 1 || tags.offset != 0;
  const bool is_fitted =
      !options.height_scale && !options.height_offset && !(is_tagged && has_room(planet, grid, placement));
  if (is_fitted && is_tagged) {
    for (float& sample : image.samples()) sample = float(sample * tags.scale + tags.offset);
    if (std::ranges::any_of(image.samples(), is_gap)) throw Error("has heights beyond 1e30, once they are scaled");
    grid = quantised();
  }
  if (is_fitted) fit_to_planet(grid, planet, placement);

  const bool must_be_true = !is_fitted && options.detail == 0;
  if (has_sea(planet.preset) && !must_be_true && deepen_flat_sea(image.samples(), grid, placement, planet))
    grid = quantised();
  // Freeing the samples now lowers the peak of memory.
  image = HeightImage(1, 1);
  return std::make_shared<const Heightmap>(std::move(grid), placement);
}

// `read` gives the samples. An Error from it, or about them, comes to start with `name`.
template <typename Read>
Planet with_heights_from(Planet planet, const std::string& name, const HeightmapOptions& options, Read&& read) {
  planet.heightmap.reset();
  validate(planet);
  validate(MapPlacement{options.height_scale.value_or(1), options.height_offset.value_or(0), options.left_longitude,
                        options.detail});

  std::vector<std::string> warnings;
  try {
    HeightImage image = read();
    if (!image.tags.warning.empty()) warnings.push_back(image.tags.warning);
    if (image.has_colours()) {
      warnings.emplace_back(
          "its colour channels differ, so it was read as brightness (0.299 red + 0.587 green + 0.114 blue); a "
          "heightmap should be grey");
    }
    if (const std::int64_t gaps = fill_gaps(image.width(), image.height(), image.samples()); gaps > 0)
      warnings.push_back(
          fmt::format("{} of its samples have no data, and were filled in from those around them", gaps));
    planet.heightmap = place_image(std::move(image), planet, options);
  } catch (const Error& fault) {
    throw Error(fmt::format("{}: {}", name, fault.what()));
  }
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

HeightmapInfo info_of(const Heightmap& map) {
  const MapPlacement& at = map.placement();
  return {map.width(),       map.height(), at.height_scale, at.height_offset,
          at.left_longitude, at.detail,    map.lowest(),    map.highest()};
}

}  // namespace terrella
