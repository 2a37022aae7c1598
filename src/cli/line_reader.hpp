#pragma once

#include <functional>
#include <optional>
#include <string>
#include <terrella/core/error.hpp>
#include <utility>

#include "base/os/terminal.hpp"

namespace terrella {

/// Gives the lines of a text, or of standard input as they arrive.
class LineReader {
 public:
  static constexpr std::size_t longest_line = 1 << 16;

  explicit LineReader(std::string text) : text_(std::move(text)), ended_(true) {}
  /// Reads standard input. `before_waiting` is called whenever none is ready.
  explicit LineReader(std::function<void()> before_waiting) : before_waiting_(std::move(before_waiting)) {}

  /// The number of the last line given, from 1.
  std::size_t number() const { return number_; }

  /// Not for standard input.
  void rewind() { start_ = number_ = 0; }

  /// Valid until the next call. Throws a UsageError for a line that is too long.
  std::optional<std::string_view> next() {
    ++number_;
    std::size_t end = text_.find('\n', start_);
    for (; end == std::string::npos && !ended_ && text_.size() - start_ <= longest_line; end = text_.find('\n', start_))
      read_more();
    end = std::min(end, text_.size());
    if (start_ >= text_.size()) return std::nullopt;
    if (end - start_ > longest_line) throw UsageError("the line is longer than 65536 bytes");
    const std::size_t start = std::exchange(start_, end + 1);
    return std::string_view(text_).substr(start, end - start);
  }

 private:
  void read_more() {
    text_.erase(0, std::exchange(start_, 0));
    if (!input_is_ready()) before_waiting_();
    const InputState input = read_input(text_);
    if (input == InputState::failed) throw Error("cannot read standard input");
    ended_ = input == InputState::ended;
  }

  std::string text_;
  std::size_t start_ = 0;
  std::size_t number_ = 0;
  bool ended_ = false;
  std::function<void()> before_waiting_;
};

}  // namespace terrella
