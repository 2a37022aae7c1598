#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace terrella {

/// Makes users' text safe to show on one line, by replacing control characters, those that reverse the direction of
/// writing, and bytes that are not UTF-8.
std::string printable(std::string_view text);

/// At most so many bytes from the start of a text, and no part of a character.
std::string_view clipped(std::string_view text, std::size_t bytes);

/// Takes the first character off a text that is not empty. Gives nothing, and takes one byte, if it is not UTF-8.
std::optional<char32_t> take_character(std::string_view& text);

/// A finite decimal number, with any spaces around it, or nothing.
std::optional<double> parse_number(std::string_view text);

/// The same, but throws a UsageError that starts with `what`.
double require_number(std::string_view what, std::string_view text);

/// The same, for a whole number from `low` to `high`.
int require_integer(std::string_view what, std::string_view text, int low, int high);

/// Throws a UsageError that names `what` unless the value lies from `low` to `high`.
void require_range(std::string_view what, double value, double low, double high);

/// The index of `name` among the choices, in any letter case. Otherwise throws a UsageError that lists them.
std::size_t parse_choice(std::string_view what, std::string_view name, std::span<const std::string_view> choices);

/// The choice that is the fewest slips of the keyboard away from a name. There must be at least one.
std::string_view nearest_choice(std::string_view name, std::span<const std::string_view> choices);

/// A line as editors and word processors leave it, made plain: no byte-order mark, and ordinary spaces, quotes and
/// minus signs for their typographic forms.
std::string plain_line(std::string_view line);

/// A text file's bytes as UTF-8, with plain lines that end in "\n". It may have been UTF-16, with CRLF or CR.
std::string plain_text(std::string_view bytes);

}  // namespace terrella
