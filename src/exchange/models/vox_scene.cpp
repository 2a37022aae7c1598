// The chunks of a .vox file, as MagicaVoxel's author describes them at github.com/ephtracy/voxel-model.

#include "exchange/models/vox_scene.hpp"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "base/text.hpp"

namespace terrella {
namespace {

Error vox_damage(std::string_view what) { return Error(fmt::format("is a damaged .vox file: {}", what)); }

// The only attributes that bear on the result.
struct VoxAttributes {
  bool hidden = false;
  std::int32_t frame = 0;
  VoxTransform transform;
};

class VoxCursor {
 public:
  // `whole_file` only words the error for running out of bytes.
  explicit VoxCursor(std::span<const std::uint8_t> bytes, bool whole_file = false)
      : rest_(bytes), whole_file_(whole_file) {}

  bool done() const { return rest_.empty(); }

  std::span<const std::uint8_t> take(std::uint64_t count) {
    if (count > rest_.size())
      throw whole_file_ ? Error("is a truncated .vox file") : vox_damage("a chunk is shorter than what it holds");
    const std::span<const std::uint8_t> taken = rest_.first(count);
    rest_ = rest_.subspan(count);
    return taken;
  }
  std::string_view text(std::uint64_t count) { return {reinterpret_cast<const char*>(take(count).data()), count}; }
  std::uint32_t count() { return std::uint32_t(number()); }
  std::int32_t number() {
    std::int32_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  VoxAttributes attributes() {
    VoxAttributes found;
    for (std::uint32_t left = count(); left > 0; --left) {
      const std::string_view key = text(count());
      const std::string_view value = text(count());
      if (key == "_hidden") found.hidden = value == "1";
      if (key == "_f") found.frame = numbers_in<1>(value)[0];
      if (key == "_t") std::ranges::copy(numbers_in<3>(value), found.transform.shift.begin());
      if (key == "_r") unpack_rotation(numbers_in<1>(value)[0], found.transform);
    }
    return found;
  }

 private:
  template <std::size_t Count>
  static std::array<std::int32_t, Count> numbers_in(std::string_view text) {
    std::array<std::int32_t, Count> numbers{};
    std::size_t found = 0;
    for (const absl::string_view word :
         absl::StrSplit(absl::string_view(text.data(), text.size()), ' ', absl::SkipEmpty())) {
      if (found == Count || !absl::SimpleAtoi(word, &numbers[found])) throw vox_damage("a transform is garbled");
      ++found;
    }
    if (found < Count) throw vox_damage("a transform is garbled");
    return numbers;
  }

  // Two bits each say which axis x and y come from, and three more which of x, y and z are mirrored.
  static void unpack_rotation(std::int32_t bits, VoxTransform& transform) {
    const auto x = std::size_t(bits & 3);
    const auto y = std::size_t(bits >> 2 & 3);
    if (x == y || std::max(x, y) > 2) throw vox_damage("a rotation is impossible");
    transform.axis = {x, y, 3 - x - y};
    for (std::size_t i = 0; i < 3; ++i) transform.sign[i] = (bits >> (4 + i) & 1) != 0 ? -1 : 1;
  }

  std::span<const std::uint8_t> rest_;
  bool whole_file_;
};

// A colour cube of six steps a side, from white down and without its black; then ramps of red, green, blue and grey
// through the ten multiples of 17 that the cube skips.
decltype(VoxelModel::palette) default_vox_palette() {
  decltype(VoxelModel::palette) palette{};
  std::size_t next = 1;
  const auto step = [](int down) { return std::uint8_t(255 - 51 * (down % 6)); };
  for (int i = 0; i < 215; ++i) palette[next++] = {step(i / 36), step(i / 6), step(i)};
  for (std::size_t ramp = 0; ramp < 4; ++ramp) {
    for (int level = 14; level > 0; --level) {
      if (level % 3 == 0) continue;
      for (std::size_t channel = 0; channel < 3; ++channel)
        palette[next][channel] = std::uint8_t(ramp == channel || ramp == 3 ? 17 * level : 0);
      ++next;
    }
  }
  return palette;
}

void read_vox_node(std::string_view kind, VoxCursor& chunk, VoxScene& scene) {
  const auto [entry, is_new] = scene.nodes.try_emplace(chunk.number());
  if (!is_new) throw vox_damage("two nodes have the same number");
  VoxScene::Node& node = entry->second;
  node.hidden = chunk.attributes().hidden;
  std::int64_t earliest = INT64_MAX;
  if (kind == "nTRN") {
    node.children = {chunk.number()};
    chunk.number();
    node.layer = chunk.number();
  }
  for (std::uint32_t left = chunk.count(); left > 0; --left) {
    if (kind == "nGRP") {
      node.children.push_back(chunk.number());
      continue;
    }
    const std::int32_t shape = kind == "nSHP" ? chunk.number() : -1;
    if (kind == "nSHP" && shape < 0) throw vox_damage("a node names a model that is missing");
    const VoxAttributes key_frame = chunk.attributes();
    if (key_frame.frame >= earliest) continue;
    earliest = key_frame.frame;
    node.shape = shape;
    if (kind == "nTRN") node.transform = key_frame.transform;
  }
}

// Older files give every kind's strength as its weight. What is chosen to be glass or to shine does so visibly.
void read_vox_material(VoxCursor& chunk, VoxScene& scene) {
  const std::size_t colour = chunk.count() % scene.palette.size();
  std::map<std::string_view, std::string_view> values;
  for (std::uint32_t left = chunk.count(); left > 0; --left) {
    const std::string_view key = chunk.text(chunk.count());
    values[key] = chunk.text(chunk.count());
  }
  const auto strength = [&values](std::initializer_list<std::string_view> keys, double otherwise) {
    for (const std::string_view key : keys) {
      if (const std::optional<double> number = parse_number(values[key])) return float(std::clamp(*number, 0.0, 1.0));
    }
    return float(otherwise);
  };
  const std::string_view type = values["_type"];
  if (type == "_emit") scene.glow[colour] = std::max(strength({"_emit", "_weight"}, 1), 0.3F);
  if (type == "_glass") scene.clarity[colour] = std::max(strength({"_trans", "_alpha", "_weight"}, 0.8), 0.3F);
  if (type == "_blend") scene.clarity[colour] = strength({"_trans", "_alpha"}, 0);
}

}  // namespace

VoxTransform VoxTransform::after(const VoxTransform& inner) const {
  VoxTransform both;
  for (std::size_t i = 0; i < 3; ++i) {
    both.axis[i] = inner.axis[axis[i]];
    both.sign[i] = sign[i] * inner.sign[axis[i]];
    both.shift[i] = sign[i] * inner.shift[axis[i]] + shift[i];
  }
  return both;
}

VoxTransform::Point VoxTransform::move_voxel(const Point& corner) const {
  Point moved{};
  for (std::size_t i = 0; i < 3; ++i) moved[i] = shift[i] + (sign[i] > 0 ? corner[axis[i]] : -1 - corner[axis[i]]);
  return moved;
}

VoxScene read_vox_scene(std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) throw Error("is empty, not a MagicaVoxel model");
  VoxCursor file(bytes, true);
  if (!std::string_view("VOX ").starts_with(file.text(std::min<std::size_t>(bytes.size(), 4))))
    throw Error("is not a MagicaVoxel .vox file");
  if (const std::int32_t version = file.number(); version < 150 || version > 200)
    throw Error(fmt::format("is version {} of the .vox format, and only 150 to 200 can be read", version));
  if (file.text(4) != "MAIN") throw vox_damage("it has no main chunk");
  const std::uint32_t own_bytes = file.count();
  const std::uint32_t children_bytes = file.count();
  file.take(own_bytes);

  VoxScene scene = {.palette = default_vox_palette()};
  std::optional<std::array<std::int32_t, 3>> size;
  for (VoxCursor chunks(file.take(children_bytes)); !chunks.done();) {
    const std::string_view kind = chunks.text(4);
    const std::uint32_t length = chunks.count();
    const std::uint32_t nested = chunks.count();
    VoxCursor chunk(chunks.take(length));
    chunks.take(nested);
    if (kind == "SIZE") {
      size = {chunk.number(), chunk.number(), chunk.number()};
    } else if (kind == "XYZI") {
      if (!size) throw vox_damage("a model has no size");
      scene.shapes.push_back({*size, chunk.take(std::uint64_t{chunk.count()} * 4)});
      size.reset();
    } else if (kind == "PACK") {
      scene.shapes_are_frames = true;
    } else if (kind == "RGBA") {
      for (std::size_t i = 1; i < scene.palette.size(); ++i) std::memcpy(&scene.palette[i], chunk.take(4).data(), 3);
    } else if (kind == "MATL") {
      read_vox_material(chunk, scene);
    } else if (kind == "LAYR") {
      const std::int32_t layer = chunk.number();
      if (chunk.attributes().hidden && layer >= 0) scene.hidden_layers.insert(layer);
    } else if (kind == "nTRN" || kind == "nGRP" || kind == "nSHP") {
      read_vox_node(kind, chunk, scene);
    }
  }
  return scene;
}

}  // namespace terrella
