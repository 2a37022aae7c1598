#pragma once

#include <cstdint>

namespace terrella {

/// What a world file is opened for.
enum class Access : std::uint8_t { read, write };

}  // namespace terrella
