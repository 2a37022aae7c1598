#include "net/interest/terrain_source.hpp"

#include "base/bits.hpp"
#include "base/hash.hpp"
#include "store/codec.hpp"
#include "voxel/edits/brush.hpp"

namespace terrella {

std::size_t TerrainSource::add(Listener& listener) {
  const auto number = std::size_t(std::ranges::find(listeners_, nullptr) - listeners_.begin());
  if (number == listeners_.size()) listeners_.emplace_back();
  listeners_[number] = &listener;
  return number;
}

void TerrainSource::set_muted(std::size_t listener, const ChunkKey& key, bool muted) {
  Listeners& bits = muted_[key];
  bits.resize(std::max(bits.size(), listener / 64 + 1));
  const std::uint64_t bit = std::uint64_t{1} << listener % 64;
  bits[listener / 64] = muted ? bits[listener / 64] | bit : bits[listener / 64] & ~bit;
  if (std::ranges::all_of(bits, std::logical_not())) muted_.erase(key);
}

// A brush is far smaller than its writes, so it goes where it can.
ChunkChange TerrainSource::change_for(const ChunkWrites& writes, const Brush* brush) {
  ChunkChange made = {{writes.key}, ChunkChange::Form::brush, std::uint32_t(terrain_.chunk(writes.key).hash())};
  if (brush != nullptr && is_portable(*brush)) {
    made.brush = {*brush};
  } else {
    made.form = ChunkChange::Form::writes;
    made.data = encode(Edit{{writes}});
  }
  return made;
}

template <typename Tell>
void TerrainSource::for_each_hearing(const ChunkKey& key, std::optional<std::size_t> author, Tell&& tell) {
  Listeners deaf(listeners_.size() / 64 + 1);
  for (ChunkKey above = key; above.level <= terrain_.lattice().root_level(); above = above.parent()) {
    const auto found = muted_.find(above);
    for (std::size_t i = 0; found != muted_.end() && i < found->second.size(); ++i) deaf[i] |= found->second[i];
  }
  if (author) deaf[*author / 64] &= ~(std::uint64_t{1} << *author % 64);
  for (std::size_t word = 0; word < deaf.size(); ++word) {
    for_each_bit(~deaf[word], [&](std::size_t bit) {
      const std::size_t i = 64 * word + bit;
      if (i < listeners_.size() && listeners_[i] != nullptr) tell(i, *listeners_[i]);
    });
  }
}

void TerrainSource::broadcast(const Edit& edit, const Brush* brush, std::optional<std::size_t> author) {
  for (const ChunkWrites& writes : edit.chunks) {
    std::unique_ptr<const ChunkChange> made;
    const std::function<const ChunkChange&()> change = [&]() -> const ChunkChange& {
      if (!made) made = std::make_unique<const ChunkChange>(change_for(writes, brush));
      return *made;
    };
    for_each_hearing(writes.key, author, [&](std::size_t number, Listener& listener) {
      listener.edited(writes.key, change, number == author);
    });
  }
}

void TerrainSource::broadcast_change(const ChunkKey& key) {
  for_each_hearing(key, std::nullopt, [&key](std::size_t, Listener& listener) { listener.changed(key); });
}

const TerrainSource::Whole& TerrainSource::whole(const ChunkKey& key) {
  constexpr std::size_t most_kept = 8192;
  if (const auto found = encoded_.find(key); found != encoded_.end()) return found->second;
  if (encoded_.size() >= most_kept) encoded_.clear();
  const EditRecord* record = terrain_.edits().find(key);
  Whole made = {{.where = {key}, .data = record != nullptr && record->overlay ? encode(*record->overlay) : Bytes()}};
  made.digest = hash_bytes(0, made.change.data);
  return encoded_[key] = std::move(made);
}

}  // namespace terrella
