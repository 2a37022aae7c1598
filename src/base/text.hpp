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

/// A text without the spaces around it, be they ordinary, non-breaking or of no width.
std::string_view trimmed(std::string_view text);

/// The bytes of the first character of a text that is not empty.
std::string_view first_character(std::string_view text);

// In these two, bytes that are not UTF-8 become U+FFFD.
std::u32string characters_of(std::string_view text);
std::string well_formed(std::string_view text);

/// Whether a character leaves a mark that is the same for everyone. One that Unicode has yet to assign is taken to.
bool is_visible(char32_t character);

/// A finite decimal number, with any spaces around it, or nothing.
std::optional<double> parse_number(std::string_view text);

/// The same, but throws a UsageError that starts with `what`.
double require_number(std::string_view what, std::string_view text);

/// The same, for a whole number from `low` to `high`.
int require_integer(std::string_view what, std::string_view text, int low, int high);

/// Throws a UsageError that names `what` unless the value lies from `low` to `high`.
void require_range(std::string_view what, double value, double low, double high);

/// A limit that was worked out, such as one in cells, rounded to four digits for a message. Whoever states it must
/// accept it.
double as_printed(double limit);

/// The index of `name` among the choices, in any letter case. Otherwise throws a UsageError that lists them.
std::size_t parse_choice(std::string_view what, std::string_view name, std::span<const std::string_view> choices);

/// The choice that is the fewest slips of the keyboard away from a name. There must be at least one.
std::string_view nearest_choice(std::string_view name, std::span<const std::string_view> choices);

/// A line as editors and word processors leave it, made plain: no byte-order mark, and ordinary spaces, quotes and
/// minus signs for their typographic forms. It is for numbers and keywords, never for free text, paths or passwords.
std::string plain_line(std::string_view line);

/// A text file's bytes, of up to 1 GiB, as lines that end in "\n". A byte-order mark names their encoding; without one
/// they are taken for UTF-8, and left as they are.
std::string decode_text(std::string bytes);

}  // namespace terrella
