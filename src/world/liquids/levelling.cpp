#include "world/liquids/levelling.hpp"

namespace terrella {
namespace {

// A search takes in so much surface, and after that only what is well above or below where it began.
constexpr std::size_t near_surface = 6'000;
constexpr std::size_t most_surface = 8'000;
constexpr std::size_t most_runs = 30'000;
constexpr Head far_from_level = head_of(0.1);
// The most that neighbours on a calm surface differ by, and the whole of a level one.
constexpr Head calm = head_of(0.04);
constexpr Head level_enough = head_of(0.025);
// The most that a cell loses at once, so that a lake stops at the lip that it drains over.
constexpr int longest_drop = 32;

}  // namespace

std::optional<int> Levelling::run(FlowChunk& chunk, int index) {
  if (!search(chunk, index)) return std::nullopt;
  for (const FlowChunk* entered : entered_) marks_.remove(entered->rank, flow_mark::stirred, entered->seen);
  level();
  return int(runs_.size() / 2 + surface_.size() + squeezed_.size() + 8 * entered_.size());
}

bool Levelling::search(FlowChunk& chunk, int index) {
  ++number_;
  slot_ = chunk[index].slot;
  first_head_ = chunk.rock.has(index) ? chunk.base * full_cell : chunk.head(index);
  meets_sea_ = false;
  entered_.clear();
  runs_.clear();
  surface_.clear();
  squeezed_.clear();
  press(chunk, index / chunk_size, 1U << index % chunk_size);
  for (std::size_t run = 0, place = 0;;) {
    if (run < std::min(runs_.size(), most_runs)) {
      if (!chunks_.link(*runs_[run].chunk)) return false;
      spread(Run(runs_[run++]));
    } else if (place < surface_.size() && surface_.size() < near_surface) {
      if (!chunks_.link(*surface_[place].chunk)) return false;
      spread(Place(surface_[place++]));
    } else {
      return true;
    }
  }
}

void Levelling::enter(FlowChunk& chunk) {
  if (std::exchange(chunk.seen_by, number_) == number_) return;
  chunk.seen = {};
  entered_.push_back(&chunk);
}

unsigned Levelling::full_in(const FlowChunk& chunk, int row) const {
  unsigned cells = chunk.full[row];
  if (chunk.slots == std::uint64_t{1} << slot_ % 64) return cells;
  for_each_bit(cells, [&](int x) { cells ^= unsigned(chunk[row * chunk_size + x].slot != slot_) << x; });
  return cells;
}

bool Levelling::admit(FlowChunk& chunk, int index) {
  if (surface_.size() >= near_surface &&
      (surface_.size() >= most_surface || std::abs(chunk.head(index) - first_head_) < far_from_level))
    return false;
  chunk.seen.add(index);
  surface_.push_back({&chunk, index});
  return true;
}

// The body reaches these cells with pressure behind it. Returns those that are open and dry.
unsigned Levelling::press(FlowChunk& chunk, int row, unsigned cells) {
  meets_sea_ = meets_sea_ || (cells & chunk.sea[row] & ~unsigned{chunk.inland[row]}) != 0;
  cells &= chunk.open[row] | chunk.full[row];
  if (cells == 0) return 0;
  enter(chunk);
  if (const unsigned fresh = cells & chunk.full[row] & ~chunk.seen[row]; fresh != 0) {
    const unsigned run = runs_through(fresh, full_in(chunk, row));
    chunk.seen.add(row, run);
    if (run != 0) runs_.push_back({&chunk, row, run});
  }
  unsigned dry = 0;
  for_each_bit(cells & ~chunk.full[row], [&](int x) {
    const int index = row * chunk_size + x;
    const LiquidCell cell = chunk[index];
    dry |= unsigned(cell.fill == 0) << x;
    if (!chunk.seen.has(index) && (cell.fill == 0 || cell.slot == slot_)) admit(chunk, index);
  });
  return dry;
}

void Levelling::spread(const Run& run) {
  FlowChunk& chunk = *run.chunk;
  const unsigned bare = chunk.graph.for_each_row_beside(run.row, run.cells, [&](int link, int row, unsigned cells) {
    return press(*chunk.links.data()[link], row, cells);
  });
  const int first = run.row * chunk_size;
  for_each_bit(bare & chunk.open[run.row], [&](int x) { admit(chunk, first + x); });
  for_each_bit(run.cells & chunk.rock[run.row], [&](int x) { squeezed_.push_back({&chunk, first + x}); });
}

void Levelling::spread(const Place& place) {
  const FlowChunk& chunk = *place.chunk;
  if (const int fill = chunk[place.index].fill; fill == 0 || fill == full_cell) return;
  const Head head = chunk.head(place.index);
  chunk.graph.for_each_neighbour(place.index, [&](int link, int index) {
    FlowChunk& next = *chunk.links.data()[link];
    if (next[index].slot != slot_) {
      meets_sea_ = meets_sea_ || (next.sea.has(index) && !next.inland.has(index) && std::abs(head) < calm);
      return;
    }
    enter(next);
    if (next.seen.has(index)) return;
    if (next.full.has(index)) {
      press(next, index / chunk_size, 1U << index % chunk_size);
    } else if (next.open.has(index) && std::abs(next.head(index) - head) < calm) {
      admit(next, index);
    }
  });
}

// Takes up to so much from the rock, from the furthest in, and returns how much that was.
int Levelling::squeeze_out(int room) {
  int taken = 0;
  for (auto place = squeezed_.rbegin(); place != squeezed_.rend() && taken < room; ++place) {
    const int fill = (*place->chunk)[place->index].fill;
    const int share = std::min(fill, room - taken);
    chunks_.set(*place->chunk, place->index, fill - share, slot_);
    taken += share;
  }
  return taken;
}

int Levelling::fill_at(std::size_t member, float height) const {
  const float fill = (height - floors_[member]) * fill_rates_[member] + 0.5F;
  const float enough = fill > least_[member] ? fill : least_[member];
  return int(enough < most_[member] ? enough : most_[member]);
}

std::int64_t Levelling::total_at(float height) const {
  int total = 0;
  for (std::size_t i = 0; i < floors_.size(); ++i) total += fill_at(i, height);
  return total;
}

void Levelling::level() {
  const bool is_fed = meets_sea_ && slot_ == LiquidStore::water_slot;
  Head highest = is_fed ? 0 : INT64_MIN / 2;
  Head lowest = is_fed ? 0 : INT64_MAX / 2;
  int total = 0;
  for (const auto& [chunk, index] : surface_) {
    const int fill = (*chunk)[index].fill;
    if (fill > 0) highest = std::max(highest, chunk->head(index));
    if (fill < full_cell) lowest = std::min(lowest, chunk->head(index));
    total += fill;
  }
  const int squeezed = squeeze_out(is_fed ? INT_MAX : int(surface_.size()) * full_cell - total);
  if (surface_.empty() || (highest - lowest < level_enough && squeezed == 0)) return;
  total += squeezed;

  const auto height_of = [this](Head head) { return float(head - first_head_) / float(head_of(1)); };
  for (std::vector<float>* values : {&floors_, &fill_rates_, &least_, &most_}) values->resize(surface_.size());
  for (std::size_t i = 0; const auto& [chunk, index] : surface_) {
    const int fill = (*chunk)[index].fill;
    floors_[i] = height_of(chunk->head(index, 0));
    fill_rates_[i] = float(head_of(1)) / float(chunk->span(index));
    least_[i] = float(std::max(fill - longest_drop, 0));
    most_[i++] = float(is_fed ? std::min(fill + longest_drop, full_cell) : full_cell);
  }
  // The level lies between these two.
  const auto [bottom, top] = std::ranges::minmax(floors_);
  float low = is_fed ? height_of(0) : bottom - 1;
  float high = is_fed ? low : top + 4;
  for (int halvings = 0; halvings < 30 && high - low > 1e-3F; ++halvings) {
    const float middle = (low + high) / 2;
    (total_at(middle) <= total ? low : high) = middle;
  }
  auto spare = int(is_fed ? 0 : total - total_at(low));
  for (std::size_t i = 0; const auto& [chunk, index] : surface_) {
    const int least = fill_at(i, low);
    const int fill = std::min(least + spare, fill_at(i++, high));
    spare -= fill - least;
    if (fill != (*chunk)[index].fill) chunks_.set(*chunk, index, fill, slot_);
  }
}

}  // namespace terrella
