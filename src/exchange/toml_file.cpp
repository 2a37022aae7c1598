#include "exchange/toml_file.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <terrella/core/error.hpp>

#include "base/os/files.hpp"
#include "base/text.hpp"

namespace terrella {
namespace {

constexpr std::size_t longest_file = 1 << 16;

std::string text_of(const toml::node& node, const std::string& where) {
  if (const auto* text = node.as_string()) {
    if (text->get().find("\ufffd") == std::string::npos) return text->get();
    throw UsageError(where + " has a letter that is not UTF-8; save the file as UTF-8");
  }
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  throw UsageError(where + " must be a number or a name in quotes");
}

struct Reader {
  const std::filesystem::path& path;
  std::span<const std::string_view> keys;
  std::span<const std::string_view> tables;
  std::span<const std::string_view> lists;
  std::vector<TomlEntry> entries;

  void read(const toml::table& table, bool nested) {
    for (const auto& [key, node] : table) {
      const std::string line = fmt::format("{}:{}", path.string(), node.source().begin.line);
      const std::string name = absl::StrReplaceAll(absl::AsciiStrToLower(std::string(key.str())), {{"-", "_"}});
      const bool is_table = node.is_table() && !nested;
      const std::span<const std::string_view> known = is_table ? tables : keys;
      const auto index = std::size_t(std::ranges::find(known, name) - known.begin());
      if (index == known.size()) {
        throw UsageError(fmt::format("{}: unknown {} '{}'; did you mean '{}'?", line, is_table ? "table" : "key",
                                     key.str(), nearest_choice(name, known)));
      }
      if (is_table) {
        read(*node.as_table(), true);
        continue;
      }
      const std::string where = fmt::format("{}: {}", line, name);
      if (std::ranges::count(entries, index, &TomlEntry::key) != 0)
        throw UsageError(where + " is given twice; keep one");
      const bool is_list = node.is_array() && std::ranges::count(lists, name) != 0;
      entries.push_back({index, is_list ? "" : text_of(node, where), where});
      for (std::size_t i = 0; is_list && i < node.as_array()->size(); ++i)
        entries.back().value += text_of((*node.as_array())[i], where) + list_separator;
    }
  }
};

// Makes the first typographic character of a line plain. False if it has none.
bool make_one_plain(std::string& text, std::size_t line) {
  std::size_t at = 0;
  for (; line > 1 && at < text.size(); ++at) line -= std::size_t{text[at] == '\n'};
  while (at < text.size() && text[at] != '\n') {
    const std::string_view character = first_character(std::string_view(text).substr(at));
    if (const std::string plain = plain_line(character); plain != character) {
      text.replace(at, character.size(), plain);
      return true;
    }
    at += character.size();
  }
  return false;
}

// What is valid is taken as it is. A line that is not may have come through a word processor, with curly quotes around
// its value or a non-breaking space before it. It is mended from the left, and no further than it must be.
toml::table parse(std::string text) {
  constexpr int most_repairs = 1000;
  for (int repairs = 0;; ++repairs) {
    try {
      return toml::parse(text);
    } catch (const toml::parse_error& fault) {
      if (repairs == most_repairs || !make_one_plain(text, fault.source().begin.line)) throw;
    }
  }
}

}  // namespace

std::vector<TomlEntry> read_toml(const std::filesystem::path& path, std::span<const std::string_view> keys,
                                 std::span<const std::string_view> tables, std::span<const std::string_view> lists) {
  const std::string text = well_formed(decode_text(read_file(path, longest_file)));
  // The library recurses once for each part of a dotted key.
  if (std::ranges::count(text, '.') > 2000)
    throw UsageError(path.string() + ": has more than 2000 dots; is it the right file?");
  Reader reader = {path, keys, tables, lists, {}};
  try {
    reader.read(parse(text), false);
  } catch (const toml::parse_error& fault) {
    throw UsageError(fmt::format("{}:{}: not valid TOML ({}); write lines such as name = \"text\" or name = 1.5",
                                 path.string(), fault.source().begin.line, fault.description()));
  }
  return reader.entries;
}

std::string toml_string(std::string_view text) {
  return '"' + absl::StrReplaceAll(printable(text), {{"\\", "\\\\"}, {"\"", "\\\""}}) + '"';
}

}  // namespace terrella
