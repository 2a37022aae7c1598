#include "store/codec.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <zstd.h>

#include <map>

namespace terrella {
namespace {

using Cells = std::map<std::uint16_t, std::uint32_t>;

Overlay overlay_of(const Cells& cells) {
  Overlay overlay;
  for (const auto& [index, value] : cells) {
    overlay.density[index % chunk_cells] = std::int16_t(value);
    overlay.material[index % chunk_cells] = std::uint8_t(value >> 16);
  }
  return overlay;
}

Edit edit_of(const Cells& cells, std::int32_t x) {
  Edit edit = {{{{11, 0, x, -1, 1 << 30}, {}}, {{0, 0, 0, 0, 0}, {}}}};
  for (const auto& [index, v] : cells) {
    if (index / chunk_cells >= 2) continue;
    edit.chunks[index / chunk_cells].cells.push_back({std::uint16_t(index % chunk_cells),
                                                      {std::uint8_t(v), Material(v >> 8 & 255)},
                                                      {std::uint8_t(v >> 16), Material(v >> 24)}});
  }
  return edit;
}

RC_GTEST_PROP(Codec, OverlaysAndEditsComeBackWhole, (const Cells& cells, std::int32_t x)) {
  RC_ASSERT(bool(decode_overlay(encode(overlay_of(cells))) == overlay_of(cells)));
  RC_ASSERT(bool(decode_edit(encode(edit_of(cells, x))) == edit_of(cells, x)));
}

TEST(Codec, EveryTruncationIsRefused) {
  const Cells cells = {{0, 0x01020304}, {77, 0xffffffff}, {4095, 9}};
  const Bytes overlay = encode(overlay_of(cells));
  const Bytes edit = encode(Edit{{edit_of(cells, 5).chunks[0]}});
  for (std::size_t size = 1; size < overlay.size(); ++size) EXPECT_FALSE(decode_overlay({overlay.data(), size}));
  for (std::size_t size = 0; size < edit.size(); ++size) EXPECT_FALSE(decode_edit({edit.data(), size}));

  // And of the bytes inside the compression.
  for (const Bytes* whole : {&overlay, &edit}) {
    Bytes raw(4096);
    raw.resize(ZSTD_decompress(raw.data(), raw.size(), whole->data(), whole->size()));
    for (std::size_t size = 1; size < raw.size(); ++size) {
      Bytes cut(ZSTD_compressBound(size));
      cut.resize(ZSTD_compress(cut.data(), cut.size(), raw.data(), size, 1));
      ASSERT_FALSE(whole == &overlay ? decode_overlay(cut).has_value() : decode_edit(cut).has_value());
    }
  }
}

TEST(Codec, RefusesToInflateMoreThanAChunk) {
  const Bytes zeros(1 << 20);
  Bytes bomb(1000);
  bomb.resize(ZSTD_compress(bomb.data(), bomb.size(), zeros.data(), zeros.size(), 1));
  EXPECT_FALSE(decode_overlay(bomb));
  EXPECT_TRUE(encode(Overlay()).empty());
}

}  // namespace
}  // namespace terrella
