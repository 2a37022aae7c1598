#include "engine/keyring.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <cstdlib>
#include <map>
#include <terrella/engine/server.hpp>

#include "core/text.hpp"
#include "world/user_folders.hpp"

namespace terrella {
namespace {

// ASCII is held to what is safe in a file's name and in a command. Beyond it, only what cannot be seen is left out.
bool may_be_in_name(char32_t code) {
  if (code < 0x80) return absl::ascii_isalnum(std::uint8_t(code)) || code == '_' || code == '-' || code == '.';
  return is_visible(code);
}

std::map<std::string, std::string> read_pins(const std::filesystem::path& path) {
  std::map<std::string, std::string> pins;
  if (std::error_code failure; !std::filesystem::exists(path, failure)) return pins;
  const std::string text = absl::AsciiStrToLower(plain_line(decode_text(read_file(path, 16 << 20))));
  int number = 0;
  for (const absl::string_view line : absl::StrSplit(text, '\n')) {
    const std::string where = fmt::format("{}:{}", path.string(), ++number);
    const std::vector<std::string> words =
        absl::StrSplit(line.substr(0, line.find('#')), absl::ByAnyChar(" \t"), absl::SkipEmpty());
    if (words.empty()) continue;
    if (words.size() != 2 || !is_fingerprint(words[1]))
      throw Error(where + ": expected HOST:PORT and a key's fingerprint; mend or remove the line");
    pins[Endpoint::parse(where, words[0], default_port).text()] = words[1];
  }
  return pins;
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
  const char* login = std::getenv("USER");
  return login != nullptr && !fault_in_name(login) ? login : "player";
}

std::string read_password(const std::filesystem::path& path) {
  constexpr std::size_t longest = 500;
  std::string text(trimmed(decode_text(read_file(path, 1 << 16))));
  if (text.empty() || text.size() > longest || text.find('\n') != std::string::npos)
    throw Error(fmt::format("{}: must hold a password and nothing else, on one line of at most {} bytes", path.string(),
                            longest));
  return text;
}

Keyring::Keyring(const std::filesystem::path& folder) : folder_(folder.empty() ? data_folder() : folder) {}

Identity Keyring::identity(std::string_view name) const {
  return Identity::load_or_create(folder_ / "players" / (folded_name(name) + ".key"));
}

std::optional<std::string> Keyring::pinned_key(const Endpoint& server) const {
  const auto pins = read_pins(folder_ / "known_servers");
  const auto found = pins.find(server.text());
  return found != pins.end() ? std::optional(found->second) : std::nullopt;
}

void Keyring::pin(const Endpoint& server, const std::string& fingerprint) const {
  auto pins = read_pins(folder_ / "known_servers");
  pins[server.text()] = fingerprint;
  make_folder(folder_);
  OutputFile file(folder_ / "known_servers");
  for (const auto& [address, key] : pins) file.write(fmt::format("{} {}\n", address, key));
  file.commit();
}

}  // namespace terrella
