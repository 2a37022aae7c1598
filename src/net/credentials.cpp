#include "net/credentials.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/os/files.hpp"
#include "base/os/user.hpp"
#include "base/text.hpp"

namespace terrella {
namespace {

// ASCII is held to what is safe in a file's name and in a command. Beyond it, only what cannot be seen is left out.
bool may_be_in_name(char32_t code) {
  if (code < 0x80) return absl::ascii_isalnum(std::uint8_t(code)) || code == '_' || code == '-' || code == '.';
  return is_visible(code);
}

}  // namespace

std::optional<std::string> fault_in_name(std::string_view name) {
  const std::u32string characters = characters_of(name);
  // The console reads a curly quote as a straight one, so it could not name a player who had one.
  if (!characters.empty() && characters.size() <= 24 && !name.starts_with('.') && plain_line(name) == name &&
      std::ranges::all_of(characters, may_be_in_name))
    return std::nullopt;
  return fmt::format("'{}' cannot be a name: use 1 to 24 letters, digits, '-', '_' and '.', with no spaces",
                     printable(clipped(name, 60)));
}

std::string folded_name(std::string_view name) { return absl::AsciiStrToLower(std::string(name)); }

std::string default_player_name() {
  const std::string login = login_name();
  return fault_in_name(login) ? "player" : login;
}

std::string read_password(const std::filesystem::path& path) {
  constexpr std::size_t longest = 500;
  std::string text(trimmed(decode_text(read_file(path, 1 << 16))));
  if (text.empty() || text.size() > longest || text.find('\n') != std::string::npos)
    throw Error(fmt::format("{}: must hold a password and nothing else, on one line of at most {} bytes", path.string(),
                            longest));
  return text;
}

}  // namespace terrella
