#pragma once

#include <cstdint>
#include <string>

namespace terrella {

/// A host and a port as users write them.
struct Endpoint {
  std::string host;
  std::uint16_t port = 0;

  /// Reads HOST[:PORT]. Throws a UsageError that starts with `what`. Only a listener has a use for port 0.
  static Endpoint parse(std::string_view what, std::string_view text, std::uint16_t usual_port, int lowest_port = 1);
  std::string text() const { return host + ":" + std::to_string(port); }
};

inline bool is_loopback(std::string_view dotted) { return dotted.starts_with("127."); }

}  // namespace terrella
