#include <fmt/format.h>

#include "cli/server_program.hpp"
#include "commands.hpp"
#include "session/bot.hpp"

namespace terrella {
namespace {

// In seconds.
constexpr double longest_join = 600;
constexpr double longest_settling = 120;

class Swarm {
 public:
  // Runs the bots until `done`, which is asked after each frame, or for so many seconds.
  void run(double limit, bool works, const std::function<bool(double)>& done) {
    for (const Stopwatch clock; clock.seconds() < limit;) {
      const double seconds = std::exchange(frame_, {}).seconds();
      for (Bot& bot : bots) bot.advance(seconds, works);
      if (done(clock.seconds())) return;
      std::this_thread::sleep_for(std::chrono::duration<double>(2 * tick_seconds - frame_.seconds()));
    }
  }

  std::uint64_t count(RemoteSession::Status status) {
    return std::uint64_t(std::ranges::count_if(bots, [status](Bot& bot) { return bot.session().status() == status; }));
  }

  std::uint64_t sum(const std::function<std::uint64_t(RemoteSession&)>& figure) {
    std::uint64_t total = 0;
    for (Bot& bot : bots) total += bot.session().has_played() ? figure(bot.session()) : 0;
    return total;
  }

  void throw_any_problem() {
    for (Bot& bot : bots) {
      if (!bot.session().problem().empty()) throw Error(bot.session().problem());
    }
  }

  JobPool jobs{1};
  std::deque<Bot> bots;

 private:
  Stopwatch frame_;
};

void run_bots(const Arguments& arguments) {
  using enum RemoteSession::Status;
  const JoinOptions options = join_options_in(arguments);
  const int count = arguments.integer("--count", 1, 1000).value_or(8);
  const double seconds = arguments.number("--seconds", 0, 1e6).value_or(10);
  const int group = arguments.integer("--group", 1, 1000).value_or(8);
  const double rate = arguments.number("--edits-per-second", 0, 30).value_or(5);
  const std::optional<double> travel = arguments.number("--travel", 4, 1e6);
  const int spots = std::max((count + group - 1) / group, 2);
  const Game game;
  Swarm swarm;
  const auto all_joined = [&swarm](double) { return swarm.count(joining) == 0; };
  // The first goes alone, so that a wrong password is tried once, and a map is downloaded once.
  for (int i = 0; i < count; ++i) {
    swarm.bots.emplace_back(game, options, Bot::Habits{travel ? 0 : i / group, rate, travel, spots}, swarm.jobs);
    if (i % 16 == 0 || i == count - 1) swarm.run(longest_join, false, all_joined);
    if (i == 0) swarm.throw_any_problem();
  }

  const auto received = [](RemoteSession& session) { return session.bytes_received(); };
  const std::uint64_t bytes_before = swarm.sum(received);
  const Stopwatch working;
  {
    ProgressBar bar("playing");
    swarm.run(seconds, true, [&](double gone) {
      bar.show(gone / seconds);
      return swarm.count(playing) == 0;
    });
  }
  const double each = double(swarm.sum(received) - bytes_before) / working.seconds() /
                      double(std::max<std::uint64_t>(swarm.count(playing), 1));

  std::map<const RemoteSession*, std::uint64_t> compared;
  const auto all = [&swarm](const auto& is_done) {
    return swarm.sum(
               [&](RemoteSession& session) { return session.status() == playing && !is_done(session) ? 1 : 0; }) == 0;
  };
  swarm.run(longest_settling, false, [&](double) {
    return all([](RemoteSession& session) { return !session.is_moving() && session.terrain().is_settled(); });
  });
  swarm.run(longest_settling, false, [&](double) {
    return all([&compared](RemoteSession& session) {
      if (const auto result = compared.contains(&session) ? std::nullopt : session.compare_terrain())
        compared[&session] = result->compared;
      return compared.contains(&session);
    });
  });

  const auto total = [&swarm](std::uint64_t TerrainReplica::Counts::* figure) {
    return swarm.sum([figure](RemoteSession& session) { return session.terrain().counts().*figure; });
  };
  const std::uint64_t mismatched = total(&TerrainReplica::Counts::mismatched);
  std::vector<double> pauses;
  for (Bot& bot : swarm.bots) std::ranges::copy(bot.session().moves().pauses, std::back_inserter(pauses));
  std::ranges::sort(pauses);
  const auto pause_at = [&pauses](double share) {
    return pauses.empty() ? 0 : std::round(1000 * pauses[std::size_t(share * double(pauses.size() - 1))]);
  };
  print_report(
      {{"connected", swarm.count(playing)},
       {"edits_accepted", total(&TerrainReplica::Counts::accepted)},
       {"edits_rejected", total(&TerrainReplica::Counts::refused)},
       {"chunks_compared", total(&TerrainReplica::Counts::compared)},
       {"chunks_mismatched", mismatched},
       {"bytes_received", swarm.sum(received)},
       {"bytes_per_second_each", std::round(each)},
       {"moves_corrected", swarm.sum([](RemoteSession& session) { return session.prediction().corrections(); })},
       {"handovers", std::uint64_t{pauses.size()}},
       {"reconnects", swarm.sum([](RemoteSession& session) { return session.moves().reconnects; })},
       {"handover_median_ms", pause_at(0.5)},
       {"handover_p95_ms", pause_at(0.95)}},
      arguments.has("--json"));
  swarm.throw_any_problem();
  if (mismatched > 0) throw Error(fmt::format("{} chunks differed from the server's", mismatched));
  if (compared.size() < swarm.bots.size())
    throw Error("the server never settled, so not every bot could compare its chunks");
}

}  // namespace

Command bots_command() {
  Options options =
      join_options() +
      Options{password_option(),
              {"--count", "N", "Default 8"},
              {"--seconds", "S", "How long they play; default 10"},
              {"--group", "N", "How many gather at each spot; default 8"},
              {"--edits-per-second", "N", "For each bot; default 5"},
              {"--travel", "S", "Each goes to a far spot about so often, if the server lets everyone travel"},
              json_option()};
  options[0].required = true;
  return {"bots", "Join a server with clients that walk, dig and build, then check their terrain",
          "bots --connect 127.0.0.1 --count 16 --seconds 30", options, run_bots};
}

}  // namespace terrella
