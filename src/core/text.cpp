#include "core/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <terrella/core/error.hpp>

namespace terrella {

std::string printable(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < 0x20 || c == 0x7f; }, '?');
  return line;
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  if (!absl::SimpleAtod({text.data(), text.size()}, &value) || !std::isfinite(value)) return std::nullopt;
  return value;
}

void require_range(std::string_view what, double value, double low, double high) {
  if (value >= low && value <= high) return;
  throw UsageError(fmt::format("{} must be from {:.10g} to {:.10g}, not {:.10g}", what, low, high, value));
}

std::size_t parse_choice(std::string_view what, std::string_view name, std::span<const std::string_view> choices) {
  const std::string wanted = absl::AsciiStrToLower(absl::StripAsciiWhitespace({name.data(), name.size()}));
  std::string known;
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (choices[i] == wanted) return i;
    known += i == 0 ? "" : i + 1 == choices.size() ? " or " : ", ";
    known += choices[i];
  }
  throw UsageError(fmt::format("{}: '{}' is unknown; use {}", what, name, known));
}

}  // namespace terrella
