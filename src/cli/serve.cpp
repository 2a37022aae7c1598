// A server as a process: its console, its log and its signals.

#include <fmt/format.h>

#include "base/os/signals.hpp"
#include "base/os/user.hpp"
#include "cli/line_printer.hpp"
#include "cli/server_program.hpp"
#include "server/server_state.hpp"

namespace terrella {
namespace {

// The lines of standard input, as they come. Its end only ends the console: a service has none.
class ConsoleInput {
 public:
  std::optional<std::string> next() {
    constexpr std::size_t longest_line = 1 << 12;
    if (!ended_ && text_.size() < longest_line && input_is_ready()) ended_ = read_input(text_) != InputState::open;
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

}  // namespace

void serve(const Game& game, World& world, ServerOptions options, const std::function<void()>& on_listening) {
  const StopSignals signals;
  outlive_terminal();
  LinePrinter answers(Stream::output);
  LinePrinter log(Stream::errors);
  options.log = [&log](const std::string& line) { log.print(local_time("%F %T ") + line); };
  Server server(game, world, options);
  on_listening();
  answers.print(fmt::format("listening on {}:{}", options.address, server.port()));
  options.log(fmt::format("the server's key is {}; 'help' lists the commands", server.fingerprint()));

  ConsoleInput console;
  server.run([&] {
    if (const std::optional<std::string> line = console.next()) {
      if (const std::string answer = server.command(*line); !answer.empty()) answers.print(answer);
    }
    Simulation& simulation = server.simulation();
    if (simulation.ticks() % (300 * ticks_per_second) == TickFigures::ticks_kept &&
        !simulation.registry().view<Seated>().empty())
      options.log(server.command("stats"));
    return !StopSignals::have_come();
  });
  options.log("saved and stopped");
}

}  // namespace terrella
