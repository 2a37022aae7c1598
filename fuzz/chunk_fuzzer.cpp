// The decoders of overlays and edits. What decodes must encode to the same again.

#include <cstdlib>

#include "packed.hpp"
#include "store/codec.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace terrella;
  for (const Bytes& bytes : {Bytes(data, data + size), packed({data, size})}) {
    if (const std::optional<Overlay> overlay = decode_overlay(bytes)) {
      apply_overlay(Chunk(), *overlay);
      if (decode_overlay(encode(*overlay)) != overlay) std::abort();
    }
    if (const std::optional<Edit> edit = decode_edit(bytes, 1 << 20); edit && decode_edit(encode(*edit)) != edit)
      std::abort();
  }
  return 0;
}
