#include "core/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include <algorithm>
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

double require_number(std::string_view what, std::string_view text) {
  if (const std::optional<double> value = parse_number(text)) return *value;
  throw UsageError(fmt::format("{}: '{}' is not a finite number such as 12 or 0.5", what, printable(text)));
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
