#include "base/text.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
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

icu::UnicodeString from_utf8(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), std::int32_t(text.size())});
}

std::string to_utf8(const icu::UnicodeString& wide) {
  std::string text;
  return wide.toUTF8String(text);
}

bool is_printable_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

bool is_unsafe_to_show(UChar32 code) {
  const auto type = u_charType(code);
  // The bidirectional controls that have a direction of their own only mark it, and reverse nothing.
  const bool reverses = u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL) != 0 &&
                        u_charDirection(code) != U_LEFT_TO_RIGHT && u_charDirection(code) != U_RIGHT_TO_LEFT &&
                        u_charDirection(code) != U_RIGHT_TO_LEFT_ARABIC;
  return type == U_CONTROL_CHAR || type == U_LINE_SEPARATOR || type == U_PARAGRAPH_SEPARATOR || reverses ||
         code == U'\ufffd';
}

}  // namespace

std::u32string characters_of(std::string_view text) {
  const icu::UnicodeString wide = from_utf8(text);
  std::u32string characters;
  for (std::int32_t i = 0; i < wide.length(); i = wide.moveIndex32(i, 1)) characters += char32_t(wide.char32At(i));
  return characters;
}

bool is_visible(char32_t character) {
  const auto code = UChar32(character);
  return (u_isgraph(code) != 0 || u_charType(code) == U_UNASSIGNED || u_charType(code) == U_FORMAT_CHAR) &&
         u_charType(code) != U_PRIVATE_USE_CHAR && u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) == 0 &&
         character != U'\ufffd' && character != U'\u2800';  // The second is a cell of Braille with no dots.
}

std::string well_formed(std::string_view text) { return to_utf8(from_utf8(text)); }

std::string printable(std::string_view text) {
  if (is_printable_ascii(text)) return std::string(text);
  icu::UnicodeString wide = from_utf8(text);
  for (std::int32_t i = 0; i < wide.length(); ++i) {
    if (is_unsafe_to_show(wide[i])) wide.setCharAt(i, u'?');
  }
  return to_utf8(wide);
}

std::string_view clipped(std::string_view text, std::size_t bytes) {
  if (bytes >= text.size()) return text;
  auto end = std::int32_t(bytes);
  U8_SET_CP_START(reinterpret_cast<const std::uint8_t*>(text.data()), 0, end);
  return text.substr(0, std::size_t(end));
}

std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](std::string_view character) {
    return absl::StripAsciiWhitespace(plain_line(character)).empty();
  };
  while (!text.empty() && is_blank(first_character(text))) text.remove_prefix(first_character(text).size());
  while (!text.empty() && is_blank(text.substr(clipped(text, text.size() - 1).size())))
    text = clipped(text, text.size() - 1);
  return text;
}

std::string_view first_character(std::string_view text) {
  std::int32_t end = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): it is within ICU's macro.
  U8_FWD_1(reinterpret_cast<const std::uint8_t*>(text.data()), end, std::int32_t(text.size()));
  return text.substr(0, std::size_t(end));
}

std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  if (!absl::SimpleAtod(plain_line(text), &value) || !std::isfinite(value)) return std::nullopt;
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
  throw UsageError(fmt::format("{} must be from {} to {}, not {}", what, low, high, value));
}

double as_printed(double limit) { return parse_number(fmt::format("{:.4g}", limit)).value_or(limit); }

std::size_t parse_choice(std::string_view what, std::string_view name, std::span<const std::string_view> choices) {
  const std::string wanted = absl::AsciiStrToLower(absl::StripAsciiWhitespace(plain_line(name)));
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
  if (is_printable_ascii(line)) return std::string(line);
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

std::string decode_text(std::string bytes) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const auto size = std::int32_t(bytes.size());
  if (const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status))
    bytes = to_utf8(icu::UnicodeString(bytes.data() + mark, size - mark, encoding));
  absl::StrReplaceAll({{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}}, &bytes);
  return bytes;
}

}  // namespace terrella
