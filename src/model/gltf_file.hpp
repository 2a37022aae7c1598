#pragma once

#include <fmt/format.h>
#include <tiny_gltf.h>

#include <terrella/core/error.hpp>

#include "model/model_data.hpp"

namespace terrella {

/// A glTF file as tinygltf has read it, which checks few of its indices and none of its ranges. Whatever meets a fault
/// throws an Error.
class GltfFile {
 public:
  /// As `parse_gltf`.
  GltfFile(std::span<const std::uint8_t> bytes, const std::optional<std::filesystem::path>& folder);

  const tinygltf::Model* operator->() const { return &file_; }

  template <typename Entry>
  static const Entry& pick(const std::vector<Entry>& list, int index, std::string_view what) {
    if (index < 0 || index >= std::ssize(list)) throw Error(fmt::format("it names {} {}, which it lacks", what, index));
    return list[std::size_t(index)];
  }

  /// An accessor's numbers, however they are stored. Each element is cut, or filled with ones, to `width`.
  std::vector<float> floats(int accessor, std::size_t width) { return read<float>(accessor, width); }
  std::vector<std::uint32_t> integers(int accessor, std::size_t width) { return read<std::uint32_t>(accessor, width); }
  ModelData::Image picture(int number);
  /// Counts what the model will hold against a limit, since a small file can use its data many times over.
  void spend(std::size_t numbers);

 private:
  template <typename Number>
  std::vector<Number> read(int accessor, std::size_t width);
  /// The bytes from an offset in a view, which must hold `count` elements of a size, a stride apart.
  const std::uint8_t* bytes_in(int view, std::size_t offset, std::size_t count, std::size_t size,
                               std::size_t stride) const;

  tinygltf::Model file_;
  std::size_t spent_ = 0;
  std::size_t pixels_ = 0;
};

}  // namespace terrella
