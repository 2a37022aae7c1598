#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace terrella {

/// Makes users' text safe to show on one line, by replacing control characters.
std::string printable(std::string_view text);

/// A finite decimal number, with any spaces around it, or nothing.
std::optional<double> parse_number(std::string_view text);

/// Throws a UsageError that names `what` unless the value lies from `low` to `high`.
void require_range(std::string_view what, double value, double low, double high);

/// The index of `name` among the choices, in any letter case. Otherwise throws a UsageError that lists them.
std::size_t parse_choice(std::string_view what, std::string_view name, std::span<const std::string_view> choices);

}  // namespace terrella
