#include "world/liquids/flow.hpp"

#include "world/world_state.hpp"

namespace terrella {
namespace {

constexpr const char* progress_record = "liquids/progress";
constexpr int ticks_per_round = 2;
constexpr std::uint64_t rounds_per_levelling = 4;
// In cells: for a tick, for passing over a chunk, and for writing one.
constexpr int most_work = 12'000;
constexpr int passing_work = 2;
constexpr int writing_work = 60;

}  // namespace

void Flow::tick() {
  if (marks_.all().empty()) return;
  Progress& progress = progress_ ? *progress_ : progress_.emplace(world_.records().get_as<Progress>(progress_record));
  try {
    advance(progress);
  } catch (const Error&) {
    chunks_.commit();
    throw;
  }
  chunks_.commit();
  if (marks_.all().empty()) progress = {};
  world_.records().put(progress_record, marks_.all().empty() ? Bytes() : to_bytes(progress));
}

void Flow::advance(Progress& progress) {
  progress.ticks = std::min(progress.ticks + 1, ticks_per_round);
  Exchange::Waiting waiting = waiting_in(progress.round / (progress.is_levelling ? rounds_per_levelling : 1));
  for (work_ = 0; work_ < most_work; work_ += passing_work) {
    const auto next = marks_.all().upper_bound(progress.done);
    if (next != marks_.all().end()) {
      const CellMarks::Rank rank = next->first;
      try {
        if (!(progress.is_levelling ? level(rank, waiting)
                                    : exchange(rank, CellMask(next->second[flow_mark::awake]), waiting)))
          return;
      } catch (const Error&) {
        marks_.clear(rank);
        throw;
      }
      progress.done = rank;
    } else if (!progress.is_levelling && (progress.round + 1) % rounds_per_levelling == 0) {
      progress = {progress.round, progress.ticks, true};
      waiting = waiting_in(progress.round / rounds_per_levelling);
    } else {
      // A pass that has ended takes on no chunk that wakes while it waits.
      progress.done.first = INT64_MAX;
      if (progress.ticks == ticks_per_round) progress = {progress.round + 1};
      return;
    }
  }
}

Exchange::Waiting Flow::waiting_in(std::uint64_t step) {
  Exchange::Waiting waiting;
  const NatureSettings& settings = world_.nature();
  for (const LiquidKind kind : settings.kinds())
    waiting[store_.slot_of(kind)] = step % std::uint64_t(settings[kind].viscosity) != 0;
  return waiting;
}

bool Flow::exchange(const CellMarks::Rank& rank, const CellMask& awake, const Exchange::Waiting& waiting) {
  // At the edge of a server's land it stays awake, and goes on when that has grown.
  if (awake.empty() || !world_.holds_around(rank.second)) return true;
  FlowChunk* chunk = chunks_.find(rank.second);
  if (chunk == nullptr || !chunks_.link(*chunk)) return false;
  Exchange step(chunks_, waiting);
  work_ += step.run(*chunk, awake);
  marks_.add(rank, flow_mark::stirred, awake);
  marks_.remove(rank, flow_mark::awake, awake);
  marks_.add(rank, flow_mark::awake, step.put_off);
  work_ += writing_work * int(chunks_.wake_changed());
  if (step.hardened.empty()) return true;
  constexpr int editing_work = 1'000;
  work_ += editing_work + 20 * int(step.hardened.size());
  chunks_.commit();
  world_.ground().write(set_cells(world_.terrain(), step.hardened, world_.notes().protection(world_.lattice())));
  return true;
}

bool Flow::level(const CellMarks::Rank& rank, const Exchange::Waiting& waiting) {
  const auto stirred = [&] {
    const auto found = marks_.all().find(rank);
    return found != marks_.all().end() ? found->second[flow_mark::stirred] : CellMask();
  };
  CellMask left = stirred();
  if (left.empty()) return true;
  FlowChunk* chunk = chunks_.find(rank.second);
  if (chunk == nullptr) return false;
  CellMask inert;
  left.for_each([&](int index) {
    if ((*chunk)[index].fill == 0 || !(chunk->open.has(index) || chunk->rock.has(index))) inert.add(index);
  });
  marks_.remove(rank, flow_mark::stirred, inert);
  left -= inert;
  for (int index = 0; index < chunk_cells; ++index) {
    if (!left.has(index) || (*chunk)[index].fill == 0 || waiting[(*chunk)[index].slot]) continue;
    // One that may be large starts only early in a tick.
    if (work_ > most_work / 3) return false;
    const std::optional<int> work = levelling_.run(*chunk, index);
    if (!work) return false;
    work_ += *work + writing_work * int(chunks_.wake_changed());
    left = stirred();
  }
  return true;
}

}  // namespace terrella
