#include "core/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <terrella/core/error.hpp>
#include <utility>
#include <vector>

namespace terrella {
namespace {

// Levenshtein's.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      diagonal =
          std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (letter == to[i - 1] ? 0 : 1)}));
    }
  }
  return row.back();
}

// Halves of surrogate pairs, which no setting needs, become question marks.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const unsigned unit =
        unsigned(std::uint8_t(bytes[i + (big_endian ? 0 : 1)])) << 8 | std::uint8_t(bytes[i + (big_endian ? 1 : 0)]);
    if (unit < 0x80 || (unit >= 0xd800 && unit < 0xe000)) {
      text += unit < 0x80 ? char(unit) : '?';
      continue;
    }
    if (unit >= 0x800) text += char(0xe0 | unit >> 12);
    text += char(unit >= 0x800 ? 0x80 | (unit >> 6 & 0x3f) : 0xc0 | unit >> 6);
    text += char(0x80 | (unit & 0x3f));
  }
  return text;
}

}  // namespace

std::optional<char32_t> take_character(std::string_view& text) {
  const auto lead = std::uint8_t(text[0]);
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const auto more = std::size_t(std::countl_one(lead) - 1);
  if (more == 0 || more > std::min<std::size_t>(3, text.size())) return std::nullopt;
  char32_t code = lead & (0x3fU >> more);
  for (const char byte : text.substr(0, more)) {
    if ((byte & 0xc0) != 0x80) return std::nullopt;
    code = code << 6 | char32_t(byte & 0x3f);
  }
  constexpr std::array<char32_t, 4> least = {0, 0x80, 0x800, 0x10000};
  if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return std::nullopt;
  text.remove_prefix(more);
  return code;
}

std::string printable(std::string_view text) {
  std::string line;
  while (!text.empty()) {
    const std::string_view before = text;
    const char32_t code = take_character(text).value_or(0);
    const bool unsafe = code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
                        (code >= 0x2066 && code <= 0x2069);
    line += unsafe ? "?" : before.substr(0, before.size() - text.size());
  }
  return line;
}

std::string_view clipped(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xc0) == 0x80) --bytes;
  return text.substr(0, bytes);
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  if (!absl::SimpleAtod({text.data(), text.size()}, &value) || !std::isfinite(value)) return std::nullopt;
  return value;
}

double require_number(std::string_view what, std::string_view text) {
  if (const std::optional<double> value = parse_number(text)) return *value;
  throw UsageError(fmt::format("{}: '{}' is not a finite number such as 12 or 0.5", what, printable(text)));
}

int require_integer(std::string_view what, std::string_view text, int low, int high) {
  const double value = require_number(what, text);
  require_range(what, value, low, high);
  if (value != std::floor(value)) throw UsageError(fmt::format("{} must be a whole number, not {}", what, value));
  return int(value);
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
  throw UsageError(fmt::format("{}: '{}' is unknown; use {}", what, printable(name), known));
}

std::string_view nearest_choice(std::string_view name, std::span<const std::string_view> choices) {
  return std::ranges::min(choices, {},
                          [name](std::string_view choice) { return edit_distance(name.substr(0, 64), choice); });
}

std::string plain_line(std::string_view line) {
  if (std::ranges::all_of(line, [](char c) { return c >= ' ' && c <= '~'; })) return std::string(line);
  return absl::StrReplaceAll({line.data(), line.size()}, {{"\ufeff", ""},
                                                          {"\u200b", ""},
                                                          {"\x1a", ""},
                                                          {"\u00a0", " "},
                                                          {"\u202f", " "},
                                                          {"\u2212", "-"},
                                                          {"\u201c", "\""},
                                                          {"\u201d", "\""},
                                                          {"\u2018", "'"},
                                                          {"\u2019", "'"}});
}

std::string plain_text(std::string_view bytes) {
  const bool big_endian = bytes.starts_with("\xfe\xff");
  const std::string text =
      plain_line(big_endian || bytes.starts_with("\xff\xfe") ? from_utf16(bytes, big_endian) : bytes);
  return absl::StrReplaceAll(text, {{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}});
}

}  // namespace terrella
