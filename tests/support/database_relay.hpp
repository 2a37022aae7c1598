#pragma once

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <deque>
#include <list>
#include <thread>

#include "support/postgres.hpp"

namespace terrella {

/// Stands between programs and a Postgres, to stall or to fail.
class DatabaseRelay {
 public:
  explicit DatabaseRelay(const std::filesystem::path& sockets)
      : target_(address_in(sockets)), listener_(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    const sockaddr_un own = address_in(folder_.path());
    if (bind(listener_, reinterpret_cast<const sockaddr*>(&own), sizeof own) != 0 || listen(listener_, 16) != 0)
      throw std::runtime_error("the relay cannot listen");
    thread_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) step();
    });
  }
  DatabaseRelay(const DatabaseRelay&) = delete;
  DatabaseRelay& operator=(const DatabaseRelay&) = delete;
  ~DatabaseRelay() {
    thread_ = {};
    close(listener_);
  }

  std::string url(const std::string& schema = "w") const { return Postgres::url(folder_.path(), schema); }

  /// Once so many more bytes have passed, either way, every connection ends, and none can be made.
  std::atomic<std::int64_t> bytes_left = INT64_MAX;
  /// While it is, nothing passes.
  std::atomic<bool> is_stalled = false;

 private:
  struct Pipe {
    std::array<int, 2> ends;
    std::array<std::deque<std::string>, 2> from{};
    bool has_ended = false;

    explicit Pipe(std::array<int, 2> sockets) : ends(sockets) {}
    Pipe(const Pipe&) = delete;
    Pipe& operator=(const Pipe&) = delete;
    ~Pipe() {
      for (const int end : ends) close(end);
    }
  };

  static sockaddr_un address_in(const std::filesystem::path& folder) {
    sockaddr_un address = {AF_UNIX, {}};
    (folder / ".s.PGSQL.5432").string().copy(&address.sun_path[0], sizeof address.sun_path - 1);
    return address;
  }

  void step() {
    std::vector<pollfd> watched = {{listener_, POLLIN, 0}};
    for (const Pipe& pipe : pipes_) {
      for (const int end : pipe.ends) watched.push_back({end, POLLIN, 0});
    }
    poll(watched.data(), watched.size(), 1);
    if (watched[0].revents != 0) {
      Pipe& pipe = pipes_.emplace_back(std::array{accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC),
                                                  socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)});
      pipe.has_ended = connect(pipe.ends[1], reinterpret_cast<const sockaddr*>(&target_), sizeof target_) != 0;
    }
    for (Pipe& pipe : pipes_) {
      for (std::size_t side = 0; side < 2; ++side) carry(pipe, side);
    }
    pipes_.remove_if([this](const Pipe& pipe) {
      return bytes_left <= 0 || (pipe.has_ended && pipe.from[0].empty() && pipe.from[1].empty());
    });
  }

  void carry(Pipe& pipe, std::size_t side) {
    const ssize_t count = recv(pipe.ends[side], buffer_.data(), buffer_.size(), MSG_DONTWAIT);
    pipe.has_ended = pipe.has_ended || count == 0;
    auto& queue = pipe.from[side];
    if (count > 0) queue.push_back(buffer_.substr(0, std::size_t(count)));
    for (; !is_stalled && !queue.empty(); queue.pop_front()) {
      const std::string& bytes = queue.front();
      const std::int64_t allowed =
          std::clamp<std::int64_t>(bytes_left.fetch_sub(std::ssize(bytes)), 0, std::ssize(bytes));
      send(pipe.ends[1 - side], bytes.data(), std::size_t(allowed), MSG_NOSIGNAL);
    }
  }

  ScratchFolder folder_;
  sockaddr_un target_;
  int listener_;
  std::string buffer_ = std::string(1 << 16, '\0');
  std::list<Pipe> pipes_;
  std::jthread thread_;
};

}  // namespace terrella
