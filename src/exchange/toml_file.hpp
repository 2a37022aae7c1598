#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace terrella {

/// Stands between the texts of a list.
inline constexpr char list_separator = '\0';

/// One setting from a TOML file.
struct TomlEntry {
  std::size_t key = 0;  ///< An index into the known keys.
  std::string value;    ///< As text, whatever its type.
  std::string where;    ///< Such as "planet.toml:3: radius", to start a message with.
};

/// Reads a small TOML file of plain values, as people save them: see `decode_text`. A key may be in any letter case,
/// and may have hyphens for underscores. A key in a table is known by its own name, so tables are only for order, and
/// must be among `tables`. Those in `lists` may have an array.
///
/// Throws an Error if the file cannot be read, and a UsageError with the line's number for bad syntax, a key given
/// twice, or an unknown key, for which it suggests the nearest.
std::vector<TomlEntry> read_toml(const std::filesystem::path& path, std::span<const std::string_view> keys,
                                 std::span<const std::string_view> tables,
                                 std::span<const std::string_view> lists = {});

/// A string as a TOML value.
std::string toml_string(std::string_view text);

}  // namespace terrella
