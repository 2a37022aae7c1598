#pragma once

#include <cstdint>

namespace terrella {

/// What a world is opened for.
enum class Access : std::uint8_t {
  read,
  write,
  /// For one Server of a fleet, which should be made at once: the next to start waits for it. See Game::allow_fleet. A
  /// file cannot be shared, and is opened as for `write`.
  share,
};

}  // namespace terrella
