#pragma once

#include <optional>

#include "render/quality.hpp"
#include "world/place.hpp"

namespace terrella {

/// How a user has asked to see a planet. Whatever is left open is chosen for them.
struct ViewRequest {
  std::optional<Place> place;
  std::optional<double> heading;  ///< Degrees clockwise from north.
  std::optional<double> pitch;    ///< Degrees above level.
  std::optional<double> hour;     ///< The local time of day.
  int width = 1280;
  int height = 720;
  std::optional<Quality> quality;
  std::string device{};  ///< An index or part of a name.
};

}  // namespace terrella
