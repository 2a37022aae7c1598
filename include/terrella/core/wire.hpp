#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <terrella/core/error.hpp>
#include <terrella/core/math.hpp>
#include <type_traits>
#include <utility>
#include <vector>

/// \file
/// How components and messages travel. A struct lists its fields once, for both directions:
///
///     struct Health {
///       int points = 100;
///       std::string last_hurt_by;
///       void fields(auto& visit) { visit(points, last_hurt_by); }
///     };
///
/// A field may be a number, a bool, an enum with a fixed underlying type, a Vec3, a std::string, another such struct,
/// or a std::vector, std::array, std::pair or std::optional of any of these. An empty struct needs no `fields`.

namespace terrella {

using Bytes = std::vector<std::uint8_t>;

/// Not part of the API.
namespace detail {

static_assert(std::endian::native == std::endian::little);

// Takes a value apart in the same way for both directions. `Wire` supplies `raw`, `whole`, `count` and `require`.
template <typename Wire>
class Fields {
 public:
  template <typename... Values>
  void operator()(Values&... values) {
    (field(values), ...);
  }

 private:
  friend Wire;
  Fields() = default;

  Wire& wire() { return static_cast<Wire&>(*this); }

  template <typename T>
  void field(T& value) {
    if constexpr (std::is_enum_v<T>) {
      auto number = static_cast<std::underlying_type_t<T>>(value);
      field(number);
      if constexpr (Wire::reads) value = T(number);
    } else if constexpr (std::is_same_v<T, bool>) {
      std::uint8_t byte = value ? 1 : 0;
      field(byte);
      wire().require(byte <= 1);
      if constexpr (Wire::reads) value = byte == 1;
    } else if constexpr (std::is_floating_point_v<T>) {
      wire().raw(&value, sizeof value);
      wire().require(std::isfinite(value));
    } else if constexpr (std::is_integral_v<T> && sizeof(T) == 1) {
      wire().raw(&value, 1);
    } else if constexpr (std::is_integral_v<T>) {
      wire().whole(value);
    } else if constexpr (!std::is_empty_v<T>) {
      value.fields(*this);
    }
  }

  template <typename T>
  void field(glm::vec<3, T>& value) {
    (*this)(value.x, value.y, value.z);
  }

  template <typename First, typename Second>
  void field(std::pair<First, Second>& pair) {
    (*this)(pair.first, pair.second);
  }

  template <typename T, std::size_t Size>
  void field(std::array<T, Size>& values) {
    for (T& value : values) field(value);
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
};

class Writer : public Fields<Writer> {
 public:
  static constexpr bool reads = false;

  explicit Writer(Bytes bytes) : bytes_(std::move(bytes)), size_(bytes_.size()) {}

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

  explicit Reader(std::span<const std::uint8_t> bytes) : rest_(bytes) {}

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
  std::optional<T> value(std::in_place);
  detail::Reader reader(bytes);
  reader(*value);
  if (!reader.is_finished()) value.reset();
  return value;
}

}  // namespace terrella
