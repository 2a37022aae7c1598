// Commands that change a world: edit, import, undo and redo.

#include <fmt/format.h>

#include <deque>
#include <terrella/world/voxel_model.hpp>

#include "base/os/files.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "cli/edit_script.hpp"
#include "cli/line_reader.hpp"
#include "commands.hpp"

namespace terrella {
namespace {

constexpr std::size_t longest_script = std::size_t{1} << 30;
constexpr double save_patience = 10;
constexpr std::size_t foresight = 60;

// A full disk may be freed while the edits are still in memory.
void patiently(World& world, const std::function<void()>& first_try) {
  const Stopwatch clock;
  for (bool warned = false;; warned = true) {
    try {
      return (warned ? world.save() : first_try());
    } catch (const Error& failure) {
      if (clock.seconds() > save_patience)
        throw Error(fmt::format("{}; the latest changes were not saved", failure.what()));
      if (!warned)
        fmt::print(stderr, "terrella: {}; trying again for {} seconds\n", printable(failure.what()), save_patience);
    }
  }
}

void keep_memory_flat(World& world) {
  patiently(world, [&world] { world.keep_memory_flat(); });
}

// What some edits have removed and added.
class Outcome {
 public:
  void apply(World& world, const Brush& brush) {
    const WorldLiquids liquids(world);
    const bool pours = brush.tool == Tool::pour;
    for (const auto& [kind, amount] : pours                       ? liquids.pour(brush)
                                      : brush.tool == Tool::drain ? liquids.drain(brush)
                                                                  : LiquidAmounts())
      (pours ? poured_ : drained_)[kind] += amount;
    // After either of those it changes nothing, but counts as an edit.
    const Tally tally = world.apply(brush);
    for (std::size_t i = 0; i < tally.added.size(); ++i) {
      tally_.added[i] += tally.added[i];
      tally_.removed[i] += tally.removed[i];
    }
  }

  std::vector<Field> report(World& world) const {
    return with_contents(
        {amounts("removed", world, tally_.removed, drained_), amounts("added", world, tally_.added, poured_)}, world);
  }

 private:
  Tally tally_;
  LiquidAmounts poured_;
  LiquidAmounts drained_;
};

class ScriptRun {
 public:
  ScriptRun(World& world, std::string name, bool json)
      : world_(world), name_(std::move(name)), json_(json), first_(world.edit_count()) {}

  // A file is checked from end to end first, so that a bad one changes nothing.
  void run_file() {
    LineReader lines(decode_text(read_file(name_, longest_script)));
    std::size_t count = 0;
    while (next_command(lines)) ++count;
    lines.rewind();
    std::deque<EditCommand> ahead;
    for (std::size_t done = 0; done < count; ++done, ahead.pop_front()) {
      while (const std::optional<EditCommand> next = ahead.size() <= foresight ? next_command(lines) : std::nullopt) {
        expect_brush(world_, next->place, next->brush.radius);
        ahead.push_back(*next);
      }
      apply(ahead.front());
      bar_.show(double(done) / double(count));
    }
  }

  void run_input() {
    name_ = "standard input";
    LineReader lines([this] { save(); });
    while (const std::optional<EditCommand> command = next_command(lines)) apply(*command);
  }

  void save() {
    save_patiently(world_);
    announce();
  }

  void finish() {
    save();
    if (announced_ == 0) announce(true);
    if (json_) print_report(outcome_.report(world_), true);
  }

 private:
  std::optional<EditCommand> next_command(LineReader& lines) {
    try {
      while (const std::optional<std::string_view> line = lines.next()) {
        std::optional<EditCommand> command = parse_edit_line(*line);
        if (!command) continue;
        command->prepare(world_);
        return command;
      }
      return std::nullopt;
    } catch (const UsageError& fault) {
      save();
      throw UsageError(fmt::format("{}: line {}: {}", name_, lines.number(), fault.what()));
    }
  }

  void apply(const EditCommand& command) {
    outcome_.apply(world_, command.aimed(world_));
    keep_memory_flat(world_);
    // Asking reads the world's file.
    if (since_asking_.seconds() < 0.01) return;
    since_asking_ = {};
    announce();
  }

  void announce(bool even_if_none = false) {
    const std::int64_t saved = world_.info().saved_edits - first_;
    if (saved == announced_ && !even_if_none) return;
    announced_ = saved;
    bar_.clear();
    std::FILE* stream = json_ ? stderr : stdout;
    fmt::print(stream, "saved {}\n", saved);
    std::fflush(stream);
  }

  World& world_;
  std::string name_;
  bool json_;
  std::int64_t first_;
  std::int64_t announced_ = 0;
  Stopwatch since_asking_;
  Outcome outcome_;
  ProgressBar bar_{"Editing"};
};

void edit(const Arguments& arguments) {
  std::vector<std::string> words;
  if (arguments.has("TOOL")) words.push_back(arguments.text("TOOL"));
  if (words.empty() != arguments.has("--script"))
    throw UsageError("give either a tool (dig, build, paint, smooth, flatten, pour or drain) or --script");
  for (const std::string flag : {"--at", "--size", "--sides", "--turn", "--shape", "--material", "--liquid"}) {
    if (arguments.has(flag)) words.push_back(flag + "=" + arguments.text(flag));
  }

  if (arguments.has("--script")) {
    if (!words.empty()) throw UsageError("with --script, --at and the brush's other options go on the script's lines");
    World world = arguments.world(Access::write);
    ScriptRun script(world, arguments.text("--script"), arguments.has("--json"));
    arguments.text("--script") == "-" ? script.run_input() : script.run_file();
    script.finish();
    return;
  }
  EditCommand command = parse_edit(words);
  World world = arguments.world(Access::write);
  command.prepare(world);
  Outcome outcome;
  outcome.apply(world, command.aimed(world));
  save_patiently(world);
  print_report(outcome.report(world), arguments.has("--json"));
}

void import_model(const Arguments& arguments) {
  const Place place = parse_place("--at", arguments.text("--at"));
  const double heading = arguments.number("--heading", -360, 360).value_or(0);
  const VoxelModel model = read_vox(arguments.text("MODEL"));
  World world = arguments.world(Access::write);
  place_model(world, model, locate(world, place), heading);
  save_patiently(world);
  if (!model.warning.empty()) print_warning(fmt::format("{}: {}", arguments.text("MODEL"), model.warning));
  const std::vector<Field> fields = {{"voxels", std::uint64_t{model.voxels.size()}},
                                     {"size", std::vector{model.size.x, model.size.y, model.size.z}}};
  print_report(with_contents(fields, world), arguments.has("--json"));
}

Command history_command(const std::string& name, const std::string& done, const std::string& summary,
                        bool (World::*step)()) {
  const auto run = [name, done, step](const Arguments& arguments) {
    const int wanted = arguments.integer("-n", 1, 1'000'000'000).value_or(1);
    World world = arguments.world(Access::write);
    std::int64_t count = 0;
    for (; count < wanted && (world.*step)(); ++count) keep_memory_flat(world);
    if (count == 0) throw Error(fmt::format("{}: there is nothing to {}", arguments.text("WORLD"), name));
    save_patiently(world);
    if (count < wanted) fmt::print(stderr, "only {} of {} edits could be {}\n", count, wanted, done);
    print_report(with_contents({Field{done, count}}, world), arguments.has("--json"));
  };
  return {name,
          summary,
          name + " my.world -n 3",
          {world_option(), {"-n", "N", "How many edits; default 1"}, json_option()},
          run};
}

}  // namespace

void save_patiently(World& world) {
  patiently(world, [&world] { world.save(); });
}

std::vector<Command> edit_commands() {
  return {{"edit",
           "Dig, build, paint, smooth, flatten, pour or drain",
           "edit my.world build --at -33.9,18.4 --size 4 --shape box --material brick",
           {world_option(),
            {"TOOL", "NAME", "dig, build, paint, smooth, flatten, pour or drain"},
            {"--at", "LAT,LON[,HEIGHT]", "The brush's centre; without a height, on the ground"},
            {"--size", "M", "The brush's radius, up to 128 cells"},
            {"--sides", "W,D,H", "Or else its full width (west to east), depth and height, in metres"},
            {"--turn", "DEG", "Clockwise, seen from above"},
            {"--shape", "NAME", "sphere (the default), box, cylinder, or ramp, which rises to the north"},
            {"--material", "NAME", "Default stone"},
            {"--liquid", "NAME", "What to pour: water (the default) or lava"},
            {"--script", "FILE", "One edit a line, written from TOOL on; - is standard input"},
            json_option()},
           edit},
          {"import",
           "Stand a MagicaVoxel model on a world, as one edit",
           "import my.world castle.vox --at -33.9,18.4",
           {world_option(),
            {"MODEL", "FILE", "A .vox file", true},
            {"--at", "LAT,LON[,HEIGHT]", "The middle of its base; without a height, on the ground", true},
            {"--heading", "DEG", "Where its y axis points, clockwise from north; default 0"},
            json_option()},
           import_model},
          history_command("undo", "undone", "Take back the latest edits", &World::undo),
          history_command("redo", "redone", "Make undone edits again", &World::redo)};
}

}  // namespace terrella
