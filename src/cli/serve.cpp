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

void run_with_console(Server& server, ConsoleInput& console, LinePrinter& answers, const ServerOptions& options) {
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
}

}  // namespace

void serve(const Game& game, const Arguments& arguments, const std::optional<Planet>& base,
           const ServerOptions& defaults) {
  ServerOptions options = server_options_in(arguments, defaults);
  const Access access = Rules::of(game).allows_fleet ? Access::share : Access::write;
  std::optional<World> world(open_or_create(arguments, base, access));
  const StopSignals signals;
  outlive_terminal();
  LinePrinter answers(Stream::output);
  LinePrinter log(Stream::errors);
  options.log = [&log](const std::string& line) { log.print(local_time("%F %T ") + line); };
  auto server = std::make_unique<Server>(game, *world, options);
  options.port = server->port();
  if (const Metrics* metrics = ServerState::of(*server).metrics()) {
    options.metrics = Endpoint{metrics_endpoint(options.metrics).host, metrics->port()}.text();
    options.log(fmt::format("metrics are at http://{}/metrics", options.metrics));
  }
  arguments.announce_seed();
  answers.print(fmt::format("listening on {}:{}", options.address, options.port));
  options.log(fmt::format("the server's key is {}; 'help' lists the commands", server->fingerprint()));

  for (ConsoleInput console;;) {
    try {
      run_with_console(*server, console, answers, options);
      break;
    } catch (const Expelled& expulsion) {
      if (access != Access::share || StopSignals::have_come() || ServerState::of(*server).is_stopping) throw;
      options.log(fmt::format("{}; joining it again", expulsion.what()));
    }
    server.reset();
    world.reset();
    server = std::make_unique<Server>(game, world.emplace(open_or_create(arguments, base, access)), options);
  }
  options.log("saved and stopped");
}

}  // namespace terrella
