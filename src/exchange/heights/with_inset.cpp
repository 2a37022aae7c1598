#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <regex>

#include "exchange/heights/height_image.hpp"
#include "generate/additions.hpp"
#include "generate/planet.hpp"

namespace terrella {
namespace {

// Its name gives its south-western corner. It is square, and its outer samples lie on whole degrees.
HeightImage read_srtm_tile(const std::filesystem::path& path) {
  const std::string name = absl::AsciiStrToLower(path.filename().string());
  std::smatch parts;
  if (!std::regex_search(name, parts, std::regex(R"(([ns])(\d\d)_?([ew])(\d\d\d))")))
    throw Error("is placed by its name, which must hold its corner, as N36W113.hgt does; give it back its own");
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  const auto side = std::uintmax_t(std::sqrt(double(size) / 2));
  if (!failure && (2 * side * side != size || side < 2))
    throw Error(fmt::format("has {} bytes, which is no square of 16-bit samples; if it is a zip, unpack it", size));
  HeightImage image = read_height_image(path, RawGrid{int(side), int(side), SampleType::i16be});
  const double step = 1 / double(side - 1);
  image.tags.place = {std::stoi(parts[2]) * (parts[1] == "n" ? 1.0 : -1.0) + 1,
                      std::stoi(parts[4]) * (parts[3] == "e" ? 1.0 : -1.0), step, step};
  return image;
}

std::shared_ptr<const Inset> read_inset(const std::filesystem::path& path, std::int64_t& voids) {
  const bool is_tile = absl::AsciiStrToLower(path.extension().string()) == ".hgt";
  HeightImage image = is_tile ? read_srtm_tile(path) : read_height_image(path, std::nullopt, Coverage::region);
  if (!image.tags.place)
    throw Error("does not say where it lies; an inset is a GeoTIFF in degrees, or an SRTM .hgt tile");
  if (image.has_colours()) throw Error("is a picture in colour, and not of heights");
  voids = fill_gaps(image.width(), image.height(), image.samples(), false);
  HeightGrid grid = quantise_heights(image.width(), image.height(), image.samples());
  grid.base = grid.base * image.tags.scale + image.tags.offset;
  grid.step *= image.tags.scale;
  return std::make_shared<const Inset>(std::move(grid), *image.tags.place);
}

}  // namespace

Planet with_inset(Planet planet, const std::filesystem::path& path,
                  const std::function<void(const std::string&)>& warn) {
  PlanetAdditions additions = PlanetAdditions::of(planet);
  std::shared_ptr<const Inset> inset;
  std::int64_t voids = 0;
  try {
    inset = read_inset(path, voids);
  } catch (const Error& fault) {
    throw Error(fmt::format("{}: {}", path.string(), fault.what()));
  }
  additions.insets.add(std::move(inset));
  planet.additions = std::make_shared<const PlanetAdditions>(std::move(additions));
  validate(planet);
  if (voids > 0 && warn)
    warn(fmt::format("{}: {} of its samples have no data, and were filled in from those around them", path.string(),
                     voids));
  return planet;
}

int count_insets(const Planet& planet) { return planet.additions ? int(planet.additions->insets.all().size()) : 0; }

}  // namespace terrella
