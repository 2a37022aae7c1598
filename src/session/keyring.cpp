#include "session/keyring.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <map>
#include <terrella/engine/server.hpp>

#include "base/os/files.hpp"
#include "base/os/user.hpp"
#include "base/text.hpp"

namespace terrella {
namespace {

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
