#include "model/gltf_file.hpp"

#include <stb_image.h>

#include <cstring>

#include "base/text.hpp"

namespace terrella {
namespace {

constexpr int deepest_json = 200;
constexpr int largest_texture = 8192;
constexpr std::size_t most_pixels = std::size_t{2} * largest_texture * largest_texture;
constexpr std::size_t most_numbers = 200'000'000;

// tinygltf reads `extras` by recursion.
void require_shallow(std::string_view json) {
  int depth = 0;
  bool is_quoted = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    const char next = json[i];
    if (next == '\\') ++i;
    if (next == '"') is_quoted = !is_quoted;
    if (!is_quoted) depth += int{next == '[' || next == '{'} - int{next == ']' || next == '}'};
    if (depth > deepest_json) throw Error(fmt::format("its JSON is nested over {} deep", deepest_json));
  }
}

// Keeps a picture's file as it is. One in a buffer is left there, since tinygltf has not checked its range.
bool keep_picture(tinygltf::Image* image, int /*number*/, std::string* fault, std::string* /*warning*/, int /*width*/,
                  int /*height*/, const unsigned char* bytes, int size, void* total) {
  if (image->bufferView >= 0) return true;
  const bool fits =
      size >= 0 && (*static_cast<std::size_t*>(total) += std::size_t(size)) <= AnimatedModel::max_file_bytes;
  if (fits) image->image.assign(bytes, bytes + size);
  if (!fits) *fault = fmt::format("its pictures' files take over {} MiB", AnimatedModel::max_file_bytes >> 20);
  return fits;
}

bool is_understood(const std::string& extension) {
  return extension.starts_with("KHR_materials_") || extension == "KHR_texture_transform" ||
         extension == "KHR_mesh_quantization" || extension == "KHR_lights_punctual";
}

template <typename Stored>
double number_as(const std::uint8_t* bytes, bool is_normalised) {
  Stored number{};
  std::memcpy(&number, bytes, sizeof number);
  if (!std::is_integral_v<Stored> || !is_normalised) return double(number);
  return std::max(double(number) / double(std::numeric_limits<Stored>::max()), -1.0);
}

using NumberReader = double (*)(const std::uint8_t*, bool);

// And the size of one.
std::pair<NumberReader, std::size_t> reader_for(int type) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return {number_as<std::int8_t>, 1};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return {number_as<std::uint8_t>, 1};
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return {number_as<std::int16_t>, 2};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return {number_as<std::uint16_t>, 2};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return {number_as<std::uint32_t>, 4};
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return {number_as<float>, 4};
    default:
      throw Error(fmt::format("an accessor has the unknown component type {}", type));
  }
}

}  // namespace

GltfFile::GltfFile(std::span<const std::uint8_t> bytes, const std::optional<std::filesystem::path>& folder) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  tinygltf::TinyGLTF loader;
  if (!folder) loader.SetFsCallbacks({});
  std::size_t picture_bytes = 0;
  loader.SetImageLoader(keep_picture, &picture_bytes);
  const std::string base = folder ? (folder->empty() ? "." : folder->string()) : "";
  std::string fault;
  std::string warning;
  bool is_read = false;
  constexpr std::size_t binary_header = 20;
  if (text.starts_with("glTF") && text.size() >= binary_header) {
    require_shallow(text.substr(binary_header, std::size_t(number_as<std::uint32_t>(&bytes[12], false))));
    is_read = loader.LoadBinaryFromMemory(&file_, &fault, &warning, bytes.data(), unsigned(bytes.size()), base);
  } else {
    const std::string json = decode_text(std::string(text));
    if (!trimmed(std::string_view(json).substr(std::min(json.find_first_not_of('\n'), json.size()))).starts_with('{'))
      throw Error("it is not a .gltf or .glb model");
    require_shallow(json);
    is_read = loader.LoadASCIIFromString(&file_, &fault, &warning, json.data(), unsigned(json.size()), base);
  }
  for (const std::string& extension : file_.extensionsRequired) {
    if (!is_understood(extension))
      throw Error(fmt::format("it needs the extension {}; export it again without that", clipped(extension, 100)));
  }
  if (!is_read) throw Error(fmt::format("it is damaged: {}", clipped(fault.substr(0, fault.find('\n')), 300)));
}

ModelData::Image GltfFile::picture(int number) {
  const tinygltf::Image& from = pick(file_.images, number, "picture");
  std::span<const std::uint8_t> bytes = from.image;
  if (from.bufferView >= 0) {
    const std::size_t size = pick(file_.bufferViews, from.bufferView, "buffer view").byteLength;
    bytes = {bytes_in(from.bufferView, 0, 1, size, 0), size};
  }
  const auto unreadable = [&] {
    return Error(fmt::format("its picture '{}' cannot be read",
                             from.uri.empty() ? std::to_string(number) : clipped(from.uri, 200)));
  };
  ModelData::Image image;
  int channels = 0;
  if (stbi_info_from_memory(bytes.data(), int(bytes.size()), &image.width, &image.height, &channels) == 0 ||
      std::min(image.width, image.height) < 1)
    throw unreadable();
  if (std::max(image.width, image.height) > largest_texture)
    throw Error(fmt::format("it has a picture of {}x{}; the limit is {}", image.width, image.height, largest_texture));
  pixels_ += std::size_t(image.width) * std::size_t(image.height);
  if (pixels_ > most_pixels) throw Error(fmt::format("its pictures have over {} pixels", most_pixels));
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> rgba(
      stbi_load_from_memory(bytes.data(), int(bytes.size()), &image.width, &image.height, &channels, 4),
      stbi_image_free);
  if (!rgba) throw unreadable();
  image.rgba.assign(rgba.get(), rgba.get() + std::size_t{4} * std::size_t(image.width) * std::size_t(image.height));
  return image;
}

void GltfFile::spend(std::size_t numbers) {
  if (numbers > most_numbers - spent_) throw Error(fmt::format("it holds over {} numbers", most_numbers));
  spent_ += numbers;
}

const std::uint8_t* GltfFile::bytes_in(int view, std::size_t offset, std::size_t count, std::size_t size,
                                       std::size_t stride) const {
  const tinygltf::BufferView& range = pick(file_.bufferViews, view, "buffer view");
  const std::vector<unsigned char>& buffer = pick(file_.buffers, range.buffer, "buffer").data;
  if (range.byteOffset > buffer.size() || range.byteLength > buffer.size() - range.byteOffset ||
      offset > range.byteLength || (count > 0 && (count - 1) * stride + size > range.byteLength - offset))
    throw Error("an accessor or a picture reaches past the end of its buffer");
  return buffer.data() + range.byteOffset + offset;
}

template <typename Number>
std::vector<Number> GltfFile::read(int accessor, std::size_t width) {
  const tinygltf::Accessor& from = pick(file_.accessors, accessor, "accessor");
  spend(std::min(from.count, most_numbers + 1) * width);
  const auto [read_number, size] = reader_for(from.componentType);
  const auto parts = std::size_t(std::max(tinygltf::GetNumComponentsInType(std::uint32_t(from.type)), 1));
  std::vector<Number> numbers(from.count * width);
  const auto take = [&, read_one = read_number, step = size](std::size_t element, const std::uint8_t* bytes) {
    for (std::size_t part = 0; part < width; ++part) {
      const double number = part >= parts ? 1 : bytes == nullptr ? 0 : read_one(bytes + part * step, from.normalized);
      if (!(number >= double(std::numeric_limits<Number>::lowest()) &&
            number <= double(std::numeric_limits<Number>::max())))
        throw Error("an accessor holds a number that is out of range");
      numbers[element * width + part] = Number(number);
    }
  };
  const bool is_stored = from.bufferView >= 0;
  const std::size_t stride =
      std::max(is_stored ? pick(file_.bufferViews, from.bufferView, "buffer view").byteStride : 0, parts * size);
  const std::uint8_t* first =
      is_stored ? bytes_in(from.bufferView, from.byteOffset, from.count, parts * size, stride) : nullptr;
  for (std::size_t i = 0; i < from.count; ++i) take(i, is_stored ? first + i * stride : nullptr);
  if (!from.sparse.isSparse) return numbers;

  const auto count = std::size_t(std::max(from.sparse.count, 0));
  const auto [read_index, index_size] = reader_for(from.sparse.indices.componentType);
  const std::uint8_t* indices = bytes_in(from.sparse.indices.bufferView, std::size_t(from.sparse.indices.byteOffset),
                                         count, index_size, index_size);
  const std::uint8_t* values = bytes_in(from.sparse.values.bufferView, std::size_t(from.sparse.values.byteOffset),
                                        count, parts * size, parts * size);
  for (std::size_t i = 0; i < count; ++i) {
    const double index = read_index(indices + i * index_size, false);
    if (!(index >= 0 && index < double(from.count))) throw Error("a sparse accessor names an element that it lacks");
    take(std::size_t(index), values + i * parts * size);
  }
  return numbers;
}

template std::vector<float> GltfFile::read(int accessor, std::size_t width);
template std::vector<std::uint32_t> GltfFile::read(int accessor, std::size_t width);

}  // namespace terrella
