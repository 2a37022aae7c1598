#include "formats/toml_file.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <terrella/core/error.hpp>

#include "core/files.hpp"
#include "core/text.hpp"

namespace terrella {
namespace {

constexpr std::size_t longest_file = 1 << 16;

std::string text_of(const toml::node& node, const std::string& where) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  throw UsageError(where + " must be a number or a name in quotes");
}

struct Reader {
  const std::filesystem::path& path;
  std::span<const std::string_view> keys;
  std::span<const std::string_view> tables;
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
      entries.push_back({index, text_of(node, where), where});
    }
  }
};

// Bytes that are not UTF-8 can only be in comments, which an older editor may have saved in another encoding.
std::string without_foreign_bytes(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return c >= 0x80; }, '?');
  return text;
}

toml::table parse(const std::string& text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error&) {
    return toml::parse(without_foreign_bytes(text));
  }
}

}  // namespace

std::vector<TomlEntry> read_toml(const std::filesystem::path& path, std::span<const std::string_view> keys,
                                 std::span<const std::string_view> tables) {
  const std::string text = plain_text(read_file(path, longest_file));
  // The library recurses once for each part of a dotted key.
  if (std::ranges::count(text, '.') > 2000)
    throw UsageError(path.string() + ": has more than 2000 dots; is it the right file?");
  Reader reader = {path, keys, tables, {}};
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
