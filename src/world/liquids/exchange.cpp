#include "world/liquids/exchange.hpp"

namespace terrella {
namespace {

// A liquid wets a dry cell only from so far above its floor. Or a bucketful would cover a plain.
constexpr Head wetting_depth = head_of(0.07);
// And a river only from this far, since each of its cells stands a little above the air over the next.
constexpr Head spilling_depth = head_of(0.5);

int units_in(Head drop, int span) { return int(std::uint32_t(std::min<Head>(drop, INT_MAX)) / std::uint32_t(span)); }

}  // namespace

int Exchange::run(FlowChunk& chunk, const CellMask& cells) {
  const bool goes_back = (chunk.upward & 1) != 0;
  int work = 0;
  for (int count = 0; count < chunk_rows; ++count) {
    const int row = count ^ chunk.upward / chunk_size;
    for (unsigned left = cells[row] & chunk.open[row]; left != 0; ++work) {
      const int x = goes_back ? 31 - std::countl_zero(left) : std::countr_zero(left);
      left ^= 1U << x;
      visit(chunk, row * chunk_size + x);
    }
    for (unsigned left = cells[row] & chunk.sea[row]; left != 0; left &= left - 1, ++work)
      wake_beside(chunk, row * chunk_size + std::countr_zero(left));
  }
  return work;
}

// For a cell that has become the sea again.
void Exchange::wake_beside(FlowChunk& chunk, int index) {
  chunk.graph.for_each_neighbour(index, [&](int link, int next_index) {
    FlowChunk& next = *chunk.links.data()[link];
    if (next.open.has(next_index)) chunks_.set(next, next_index, next[next_index].fill, next[next_index].slot);
  });
}

void Exchange::visit(FlowChunk& chunk, int index) {
  struct Side {
    FlowChunk* chunk;
    int index;
  };
  std::array<Side, 8> sides;
  std::size_t count = 0;
  const LiquidCell own = chunk[index];
  const bool is_even = own.fill == 0 || own.fill == full_cell;
  Head lowest = INT64_MAX;
  std::optional<FlowChunk::Source> source;
  chunk.graph.for_each_neighbour(index, [&](int link, int next_index) {
    FlowChunk& next = *chunk.links.data()[link];
    if (!next.open.has(next_index)) {
      if (next.sea.has(next_index) && (!source || next.source(next_index).head > source->head))
        source = next.source(next_index);
    } else if (!is_even || next[next_index] != own) {
      sides[count++] = {&next, next_index};
      // The lowest goes first, so that what can fall does not spread.
      if (const Head head = next.head(next_index); head < lowest) {
        lowest = head;
        std::swap(sides[0], sides[count - 1]);
      }
    }
  });
  bool is_done = !source || trade_with_sea(chunk, index, *source);
  for (std::size_t i = 0; i < count && chunk.open.has(index); ++i)
    is_done = trade(chunk, index, *sides[i].chunk, sides[i].index) && is_done;
  if (!is_done) put_off.add(index);
}

bool Exchange::trade(FlowChunk& first, int first_index, FlowChunk& second, int second_index) {
  const Head difference = first.head(first_index) - second.head(second_index);
  const auto [upper, from] = difference > 0 ? std::pair(&first, first_index) : std::pair(&second, second_index);
  const auto [lower, to] = difference > 0 ? std::pair(&second, second_index) : std::pair(&first, first_index);
  const LiquidCell giver = (*upper)[from];
  const LiquidCell taker = (*lower)[to];
  if (giver.fill == 0) return true;
  if (taker.fill != 0 && taker.slot != giver.slot) {
    if (std::max(giver.slot, taker.slot) != LiquidStore::lava_slot) return true;
    const int steam = std::min(giver.fill, taker.fill);
    if (giver.slot == LiquidStore::lava_slot) {
      chunks_.set(*lower, to, taker.fill - steam, taker.slot);
      harden(*upper, from);
    } else {
      chunks_.set(*upper, from, giver.fill - steam, giver.slot);
      harden(*lower, to);
    }
    return true;
  }
  const Head drop = std::abs(difference);
  const int spans = upper->span(from) + lower->span(to);
  if (drop < (taker.fill == 0 ? wetting_depth : spans) || taker.fill == full_cell) return true;
  if (waiting_[giver.slot]) return false;
  const int moved = std::min({units_in(drop, spans), int{giver.fill}, full_cell - taker.fill});
  chunks_.set(*upper, from, giver.fill - moved, giver.slot);
  chunks_.set(*lower, to, taker.fill + moved, giver.slot);
  return true;
}

bool Exchange::trade_with_sea(FlowChunk& chunk, int index, const FlowChunk::Source& source) {
  const LiquidCell own = chunk[index];
  const Head head = chunk.head(index) - source.head;
  const int units = units_in(std::abs(head), chunk.span(index));
  const bool is_alike = own.slot == source.slot;
  if (own.fill != 0 && !is_alike && std::max(own.slot, source.slot) == LiquidStore::lava_slot) {
    harden(chunk, index);
  } else if (head > 0 && std::min(units, int{own.fill}) > 0) {
    if (waiting_[own.slot]) return false;
    chunks_.set(chunk, index, std::max(own.fill - units, 0), own.slot);
  } else if (own.fill == 0 ? head < -(source.is_inland ? spilling_depth : wetting_depth)
                           : is_alike && head < 0 && units > 0 && own.fill < full_cell) {
    if (source.is_inland && waiting_[source.slot]) return false;
    chunks_.set(chunk, index, std::min(own.fill + units, full_cell), source.slot);
  }
  return true;
}

void Exchange::harden(FlowChunk& chunk, int index) {
  chunks_.set(chunk, index, 0, 0);
  chunk.open.remove(index);
  hardened.push_back({cell_in(chunk.key(), index), Material::basalt});
}

}  // namespace terrella
