#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace terrella {

/// Exactly `count` whole numbers from 1 to `high`, joined by 'x' as in 1280x720, or nothing.
std::optional<std::vector<int>> parse_dimensions(std::string_view text, std::size_t count, int high);

}  // namespace terrella
