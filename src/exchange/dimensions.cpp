#include "exchange/dimensions.hpp"

#include <absl/strings/str_split.h>

#include <cmath>

#include "base/text.hpp"

namespace terrella {

std::optional<std::vector<int>> parse_dimensions(std::string_view text, std::size_t count, int high) {
  std::vector<int> sizes;
  for (const absl::string_view part :
       absl::StrSplit(absl::string_view(text.data(), text.size()), absl::ByAnyChar("xX"))) {
    const double size = parse_number({part.data(), part.size()}).value_or(0);
    if (size < 1 || size > high || size != std::floor(size)) return std::nullopt;
    sizes.push_back(int(size));
  }
  return sizes.size() == count ? std::optional(sizes) : std::nullopt;
}

}  // namespace terrella
