// A server as a process: its console, its log and its signals.

#include <fmt/chrono.h>
#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "engine/server_program.hpp"
#include "engine/server_state.hpp"

namespace terrella {
namespace {

// A signal handler can reach nothing but a global.
volatile std::sig_atomic_t asked_to_stop = 0;

// The lines of standard input, as they come. Its end only ends the console: a service has none.
class ConsoleInput {
 public:
  std::optional<std::string> next() {
    constexpr std::size_t longest_line = 1 << 12;
    if (pollfd input = {STDIN_FILENO, POLLIN, 0}; !ended_ && text_.size() < longest_line && poll(&input, 1, 0) > 0) {
      std::array<char, longest_line> buffer{};
      const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
      ended_ = count == 0 || (count < 0 && errno != EINTR && errno != EAGAIN);
      if (count > 0) text_.append(buffer.data(), std::size_t(count));
    }
    const std::size_t end = text_.find('\n');
    if (text_.empty() || (end == std::string::npos && !ended_ && text_.size() < longest_line)) return std::nullopt;
    std::string line = text_.substr(0, end);
    text_.erase(0, line.size() + 1);
    return line;
  }

 private:
  std::string text_;
  bool ended_ = false;
};

// A closed terminal or pipe is no reason to stop a game.
void print_line(std::FILE* to, const std::string& line) {
  std::fputs((line + "\n").c_str(), to);
  std::fflush(to);
}

}  // namespace

void serve(const Game& game, World& world, ServerOptions options) {
  options.log = [](const std::string& line) {
    print_line(stderr, fmt::format("{:%F %T} {}", fmt::localtime(std::time(nullptr)), line));
  };
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, [](int) { asked_to_stop = 1; });
  // Reading the terminal from the background then fails, rather than freezing the game.
  for (const int signal : {SIGPIPE, SIGTTIN}) std::signal(signal, SIG_IGN);
  Server server(game, world, options);
  print_line(stdout, fmt::format("listening on {}:{}", options.address, server.port()));
  options.log(fmt::format("the server's key is {}; 'help' lists the commands", server.fingerprint()));

  ConsoleInput console;
  server.run([&] {
    if (const std::optional<std::string> line = console.next()) {
      if (const std::string answer = server.command(*line); !answer.empty()) print_line(stdout, answer);
    }
    Simulation& simulation = server.simulation();
    if (simulation.ticks() % (300 * ticks_per_second) == TickFigures::ticks_kept &&
        !simulation.registry().view<RemotePlayer>().empty())
      options.log(server.command("stats"));
    return asked_to_stop == 0;
  });
  options.log("saved and stopped");
}

}  // namespace terrella
