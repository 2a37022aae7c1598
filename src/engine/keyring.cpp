#include "engine/keyring.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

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
  constexpr std::array<std::pair<char32_t, char32_t>, 11> unseen = {{{0x80, 0xbf},
                                                                     {0x34f, 0x34f},
                                                                     {0x61c, 0x61c},
                                                                     {0x115f, 0x1160},
                                                                     {0x1680, 0x1680},
                                                                     {0x17b4, 0x180f},
                                                                     {0x2000, 0x2bff},
                                                                     {0x3000, 0x3003},
                                                                     {0x3164, 0x3164},
                                                                     {0xe000, 0xffff},
                                                                     {0x40000, 0x10ffff}}};
  return std::ranges::none_of(unseen,
                              [code](const auto& range) { return code >= range.first && code <= range.second; });
}

std::map<std::string, std::string> read_pins(const std::filesystem::path& path) {
  std::map<std::string, std::string> pins;
  if (std::error_code failure; !std::filesystem::exists(path, failure)) return pins;
  int number = 0;
  for (const absl::string_view line :
       absl::StrSplit(absl::AsciiStrToLower(plain_text(read_file(path, 16 << 20))), '\n')) {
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
  int length = 0;
  bool allowed = !name.starts_with('.');
  for (std::string_view rest = name; !rest.empty(); ++length)
    allowed = may_be_in_name(take_character(rest).value_or(0)) && allowed;
  if (allowed && length >= 1 && length <= 24) return std::nullopt;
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
  std::string text = plain_text(read_file(path, 1 << 16));
  absl::StripAsciiWhitespace(&text);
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
