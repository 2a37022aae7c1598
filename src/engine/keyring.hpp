#pragma once

#include <optional>

#include "net/address.hpp"
#include "net/identity.hpp"

namespace terrella {

/// Why a text cannot be a player's name, if it cannot.
std::optional<std::string> fault_in_name(std::string_view name);
/// The same for names that differ only in the case of ASCII letters.
std::string folded_name(std::string_view name);
/// The user's login name, if that will do.
std::string default_player_name();

/// The first line of a file, however it was saved. Throws an Error if that is empty or too long.
std::string read_password(const std::filesystem::path& path);

/// A player's keys, one for each name that they use, and the keys of the servers that they have joined.
class Keyring {
 public:
  /// An empty path stands for the user's data folder.
  explicit Keyring(const std::filesystem::path& folder);

  Identity identity(std::string_view name) const;

  /// Throws an Error that names the line if the list of servers is malformed.
  std::optional<std::string> pinned_key(const Endpoint& server) const;
  void pin(const Endpoint& server, const std::string& fingerprint) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace terrella
