#pragma once

#include <optional>

#include "net/credentials.hpp"
#include "net/transport/address.hpp"
#include "net/transport/identity.hpp"

namespace terrella {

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
