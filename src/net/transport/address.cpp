#include "net/transport/address.hpp"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <terrella/core/error.hpp>

#include "base/text.hpp"

namespace terrella {

Endpoint Endpoint::parse(std::string_view what, std::string_view text, std::uint16_t usual_port, int lowest_port) {
  std::string typed = absl::AsciiStrToLower(plain_line(text));
  absl::StripAsciiWhitespace(&typed);
  if (std::ranges::count(typed, ':') > 1)
    throw UsageError(fmt::format("{}: '{}' is not HOST[:PORT]; IPv6 is not supported", what, text));
  const std::size_t colon = typed.find(':');
  const std::string host = typed.substr(0, colon);
  if (host.empty() || host.size() > 253 ||
      host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") != std::string::npos)
    throw UsageError(fmt::format("{}: '{}' is not HOST[:PORT], such as 192.0.2.7:{}", what, text, usual_port));
  if (colon == std::string::npos) return {host, usual_port};
  return {host, std::uint16_t(
                    require_integer(fmt::format("{}: the port", what), typed.substr(colon + 1), lowest_port, 65535))};
}

}  // namespace terrella
