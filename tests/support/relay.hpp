#pragma once

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include <atomic>
#include <map>
#include <random>
#include <stdexcept>
#include <terrella/core/wire.hpp>
#include <thread>

#include "base/stopwatch.hpp"

namespace terrella {

/// Passes UDP between clients and a server on loopback, as a bad network would.
class Relay {
 public:
  /// Each way, in seconds. Jitter reorders datagrams.
  struct Weather {
    double delay = 0.08;
    double jitter = 0.04;
    double loss = 0.05;
  };

  Relay(std::uint16_t server_port, Weather weather)
      : server_port_(server_port),
        weather_(weather),
        front_(open_socket()),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() {
    thread_ = {};
    close(front_);
    for (const auto& [port, back] : backs_) close(back);
  }

  std::uint16_t port() const {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    getsockname(front_, reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
  }
  /// Whether "secret" has gone by in the clear.
  bool saw_secret() const { return saw_secret_; }

 private:
  struct Datagram {
    int through;
    std::uint16_t to;
    Bytes bytes;
  };

  static sockaddr_in loopback(std::uint16_t port) { return {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}}; }

  static int open_socket() {
    const int made = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    const sockaddr_in address = loopback(0);
    if (bind(made, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
      throw std::runtime_error("cannot bind");
    return made;
  }

  // `route` gives the socket and the port for a datagram from a port.
  template <typename Route>
  void drain(int from, Route&& route) {
    std::array<std::uint8_t, 4096> buffer{};
    sockaddr_in sender{};
    socklen_t length = sizeof sender;
    for (ssize_t size = 0; (size = recvfrom(from, buffer.data(), buffer.size(), 0, reinterpret_cast<sockaddr*>(&sender),
                                            &length)) >= 0;) {
      if (memmem(buffer.data(), std::size_t(size), "secret", 6) != nullptr) saw_secret_ = true;
      std::uniform_real_distribution<double> chance;
      if (chance(random_) < weather_.loss) continue;
      const auto [through, to] = route(ntohs(sender.sin_port));
      held_.emplace(clock_.seconds() + weather_.delay + weather_.jitter * chance(random_),
                    Datagram{through, to, {buffer.begin(), buffer.begin() + size}});
    }
  }

  void run(const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      drain(front_, [this](std::uint16_t client) {
        if (!backs_.contains(client)) backs_[client] = open_socket();
        return std::pair(backs_[client], server_port_);
      });
      for (const auto& back : backs_) drain(back.second, [&](std::uint16_t) { return std::pair(front_, back.first); });
      for (; !held_.empty() && held_.begin()->first <= clock_.seconds(); held_.erase(held_.begin())) {
        const auto& [through, to, bytes] = held_.begin()->second;
        const sockaddr_in address = loopback(to);
        sendto(through, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&address), sizeof address);
      }
    }
  }

  std::uint16_t server_port_;
  Weather weather_;
  int front_;
  std::map<std::uint16_t, int> backs_;
  std::multimap<double, Datagram> held_;
  std::mt19937 random_{1};
  Stopwatch clock_;
  std::atomic<bool> saw_secret_ = false;
  std::jthread thread_;
};

}  // namespace terrella
