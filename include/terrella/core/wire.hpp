#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <glm/fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <terrella/core/error.hpp>
#include <terrella/core/math.hpp>
#include <type_traits>
#include <utility>
#include <vector>

/// \file
/// How components and messages travel, and are saved. A struct lists its fields once, for both directions:
///
///     struct Health {
///       int points = 100;
///       std::string last_hurt_by;
///       void fields(auto& visit) { visit(points, last_hurt_by); }
///     };
///
/// A field may be a number, a bool, an enum, a Vec3, a std::string, another such struct, or a std::vector, std::array,
/// std::pair, std::optional, map or set of any of these. An empty struct needs no `fields`.
///
/// The same list saves a component: see Game::save. There a field that is added last to any struct needs nothing more,
/// and has its default in what was saved without it. For any other change, raise the version, and ask which is being
/// read:
///
///     void fields(auto& visit) {
///       if (visit.version() >= 2) visit(armour);
///       visit(points, last_hurt_by);
///     }

namespace terrella {

using Bytes = std::vector<std::uint8_t>;

enum class Material : std::uint8_t;
enum class Model : std::uint16_t;

/// Not part of the API.
namespace detail {

static_assert(std::endian::native == std::endian::little);

class Reader;
class Writer;

// The numbers that hold only while a program runs.
enum class Handle : std::uint8_t { none, entity, material, model };

template <typename T>
constexpr Handle handle_in() {
  if (std::is_same_v<T, Material>) return Handle::material;
  if (std::is_same_v<T, Model>) return Handle::model;
  // The call is found by argument, in EnTT's namespace.
  return requires(T value) { to_entity(value); } ? Handle::entity : Handle::none;
}

// Turns those into something that lasts, and back. With one, bytes take their saved form.
class Archive {
 public:
  virtual ~Archive() = default;
  virtual void write(Handle kind, std::uint32_t number, Writer& to) = 0;
  virtual std::uint32_t read(Handle kind, Reader& from) = 0;
};

// Takes a value apart in the same way for both directions. `Wire` supplies `raw`, `whole`, `count`, `require`,
// `handle`, `structure` and `has_ended`.
template <typename Wire>
class Fields {
 public:
  template <typename... Values>
  void operator()(Values&... values) {
    ((wire().has_ended() ? void() : field(values)), ...);
  }

  // Of the saved component that is being read. In all else it is above every version.
  int version() const { return version_; }

 private:
  friend Wire;
  explicit Fields(Archive* archive, int version = INT_MAX) : archive_(archive), version_(version) {}

  Wire& wire() { return static_cast<Wire&>(*this); }

  template <typename T>
  void field(T& value) {
    if constexpr (std::is_enum_v<T>) {
      using Number = std::underlying_type_t<T>;
      auto number = static_cast<Number>(value);
      if (handle_in<T>() != Handle::none && archive_ != nullptr) {
        number = Number(wire().handle(handle_in<T>(), std::uint32_t(number)));
      } else {
        field(number);
      }
      if constexpr (Wire::reads) value = T(number);
    } else if constexpr (std::is_same_v<T, bool>) {
      std::uint8_t byte = value ? 1 : 0;
      field(byte);
      wire().require(byte <= 1);
      if constexpr (Wire::reads) value = byte == 1;
    } else if constexpr (std::is_floating_point_v<T>) {
      wire().raw(&value, sizeof value);
      wire().require(archive_ != nullptr || std::isfinite(value));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) == 1) {
      wire().raw(&value, 1);
    } else if constexpr (std::is_integral_v<T>) {
      wire().whole(value);
    } else if constexpr (requires { typename T::key_type; } && !requires { value.fields(*this); }) {
      Wire::reads ? read_keyed(value) : write_keyed(value);
    } else {
      wire().structure([&] {
        if constexpr (!std::is_empty_v<T>) value.fields(*this);
      });
    }
  }

  template <typename T>
  void read_keyed(T& values) {
    if constexpr (Wire::reads) {
      values.clear();
      for (std::size_t left = wire().count(0); left > 0 && wire().is_sound(); --left) {
        typename T::key_type key{};
        field(key);
        if constexpr (requires { typename T::mapped_type; }) {
          typename T::mapped_type mapped{};
          field(mapped);
          values.emplace(std::move(key), std::move(mapped));
        } else {
          values.insert(std::move(key));
        }
      }
    }
  }

  template <typename T>
  void write_keyed(T& values) {
    wire().count(values.size());
    for (auto& entry : values) {
      if constexpr (requires { typename T::mapped_type; }) {
        field(const_cast<typename T::key_type&>(entry.first));
        field(entry.second);
      } else {
        field(const_cast<typename T::key_type&>(entry));
      }
    }
  }

  template <typename T>
  void field(glm::vec<3, T>& value) {
    for (int axis = 0; axis < 3; ++axis) field(value[axis]);
  }

  template <typename T>
  void field(glm::qua<T>& value) {
    for (T* part : {&value.w, &value.x, &value.y, &value.z}) field(*part);
  }

  template <typename First, typename Second>
  void field(std::pair<First, Second>& pair) {
    field(pair.first);
    field(pair.second);
  }

  template <typename T, std::size_t Size>
  void field(std::array<T, Size>& values) {
    if constexpr (std::is_same_v<T, std::int8_t> || std::is_same_v<T, std::uint8_t>) {
      wire().raw(values.data(), Size);
    } else {
      for (T& value : values) field(value);
    }
  }

  template <typename T>
  void field(std::optional<T>& value) {
    bool present = value.has_value();
    field(present);
    if (present != value.has_value()) value = present ? std::optional<T>(T()) : std::optional<T>();
    if (present && value) field(*value);
  }

  void field(std::string& text) { run_of_bytes(text); }
  void field(Bytes& bytes) { run_of_bytes(bytes); }

  template <typename Run>
  void run_of_bytes(Run& run) {
    const std::size_t size = wire().count(run.size());
    if constexpr (Wire::reads) run.resize(size);
    wire().raw(run.data(), size);
  }

  template <typename T>
  void field(std::vector<T>& values) {
    const std::size_t size = wire().count(values.size());
    if constexpr (Wire::reads) {
      values.clear();
      while (values.size() < size && wire().is_sound()) field(values.emplace_back());
    } else {
      for (T& value : values) field(value);
    }
  }

  Archive* archive_;
  int version_;
};

class Writer : public Fields<Writer> {
 public:
  static constexpr bool reads = false;

  explicit Writer(Bytes bytes, Archive* archive = nullptr)
      : Fields(archive), bytes_(std::move(bytes)), size_(bytes_.size()) {}

  Bytes finish() && {
    bytes_.resize(size_);
    return std::move(bytes_);
  }

  void raw(const void* data, std::size_t size) {
    if (size == 0) return;
    if (size_ + size > bytes_.size()) bytes_.resize(std::max(2 * (size_ + size) + 32, bytes_.capacity()));
    std::memcpy(bytes_.data() + size_, data, size);
    size_ += size;
  }

  // Seven bits to a byte, lowest first. A sign goes in the lowest bit.
  template <typename T>
  void whole(T value) {
    auto bits = std::uint64_t(value);
    if constexpr (std::is_signed_v<T>) bits = value < 0 ? ~(bits << 1) : bits << 1;
    do {
      const auto byte = std::uint8_t(bits >= 128 ? bits | 128 : bits);
      raw(&byte, 1);
    } while ((bits >>= 7) != 0);
  }

  std::size_t count(std::size_t size) {
    whole(size);
    return size;
  }

  std::uint32_t handle(Handle kind, std::uint32_t number) {
    archive_->write(kind, number, *this);
    return number;
  }

  // A saved struct starts with its length, so that it may gain fields.
  template <typename Write>
  void structure(Write&& write) {
    const std::size_t start = size_;
    write();
    if (archive_ == nullptr) return;
    const std::size_t end = size_;
    whole(end - start);
    std::rotate(bytes_.data() + start, bytes_.data() + end, bytes_.data() + size_);
  }

  static bool has_ended() { return false; }
  static void require(bool condition) {
    if (!condition) throw UsageError("a number that is not finite cannot be sent");
  }

 private:
  Bytes bytes_;
  std::size_t size_;  // Of those written; the rest is room.
};

class Reader : public Fields<Reader> {
 public:
  static constexpr bool reads = true;

  explicit Reader(std::span<const std::uint8_t> bytes, Archive* archive = nullptr, int version = INT_MAX)
      : Fields(archive, version), rest_(bytes) {}

  void raw(void* data, std::size_t size) {
    require(size <= rest_.size());
    if (!sound_ || size == 0) return;
    std::memcpy(data, rest_.data(), size);
    rest_ = rest_.subspan(size);
  }

  template <typename T>
  void whole(T& value) {
    std::uint64_t bits = 0;
    std::uint8_t byte = 128;
    for (int shift = 0; byte >= 128 && sound_; shift += 7) {
      raw(&byte, 1);
      require(shift < 63 || byte <= 1);
      bits |= std::uint64_t(byte & 127) << shift;
    }
    require(std::cmp_less_equal(std::bit_width(bits), 8 * sizeof(T)));
    if constexpr (std::is_signed_v<T>) bits = (bits & 1) != 0 ? ~(bits >> 1) : bits >> 1;
    value = T(bits);
  }

  // Each element takes a byte at least, so a count cannot make anyone allocate much more than was sent.
  std::size_t count(std::size_t size) {
    whole(size);
    require(size <= rest_.size());
    return sound_ ? size : 0;
  }

  std::uint32_t handle(Handle kind, std::uint32_t /*number*/) { return archive_->read(kind, *this); }

  template <typename Read>
  void structure(Read&& read) {
    if (archive_ == nullptr) return read();
    const std::size_t size = count(0);
    const std::span<const std::uint8_t> after = rest_.subspan(size);
    rest_ = rest_.first(size);
    read();
    require(rest_.empty());
    rest_ = after;
  }

  bool has_ended() const { return archive_ != nullptr && rest_.empty(); }
  void require(bool condition) { sound_ = sound_ && condition; }
  bool is_sound() const { return sound_; }
  bool is_finished() const { return sound_ && rest_.empty(); }

 private:
  std::span<const std::uint8_t> rest_;
  bool sound_ = true;
};

}  // namespace detail

/// Appends a value to some bytes. Throws a UsageError if it holds an infinity or a NaN.
template <typename T>
Bytes to_bytes(const T& value, Bytes bytes = {}) {
  detail::Writer writer(std::move(bytes));
  writer(const_cast<T&>(value));  // `fields` is not const, but writing changes nothing.
  return std::move(writer).finish();
}

/// Nothing if the bytes are cut short, are too many, or hold a number that is not finite. Any bytes are safe to give.
template <typename T>
std::optional<T> from_bytes(std::span<const std::uint8_t> bytes) {
  T value = T();
  detail::Reader reader(bytes);
  reader(value);
  return reader.is_finished() ? std::optional<T>(std::move(value)) : std::nullopt;
}

}  // namespace terrella
