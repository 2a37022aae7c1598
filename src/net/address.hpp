#pragma once

#include <cstdint>
#include <string>

namespace terrella {

/// A host and a port as users write them.
struct Endpoint {
  std::string host;
  std::uint16_t port = 0;

  /// Reads HOST[:PORT]. Throws a UsageError that starts with `what`.
  static Endpoint parse(std::string_view what, std::string_view text, std::uint16_t default_port);
  std::string text() const { return host + ":" + std::to_string(port); }
};

inline bool is_loopback(std::string_view dotted) { return dotted.starts_with("127."); }

}  // namespace terrella
