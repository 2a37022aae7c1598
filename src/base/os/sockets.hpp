#pragma once

#include <cstdint>
#include <optional>

namespace terrella {

/// Until a socket can be read or, if `to_write`, written. False if that has not come in so many seconds.
bool wait_for_socket(int socket, bool to_write, double seconds);

// What ENet cannot do with an IPv4 UDP socket.

/// Makes the system note where each datagram was sent to. If it fails, errno says why.
bool note_destinations(int socket);
/// Throws one datagram away, if any has come, and gives that address, in network order. It never waits.
std::optional<std::uint32_t> take_destination(int socket);

}  // namespace terrella
