#pragma once

#include <string>
#include <vector>

namespace terrella {

/// The line that a player is typing, with those that they have sent before.
class ChatDraft {
 public:
  struct Vocabulary {
    std::vector<std::string> commands;
    std::vector<std::string> players{};
    std::vector<std::string> places{};  ///< These may have spaces.
  };

  const std::string& text() const { return text_; }
  /// What the last `complete` chose among, until something else is typed.
  const std::vector<std::string>& choices() const { return choices_; }

  void begin(const std::string& text);
  void add(std::string_view typed);
  void erase_last();
  /// Steps back, with -1, or forward through the lines that were sent.
  void recall(int step);
  /// Finishes the name that the line ends in. Each further call gives the next that fits.
  void complete(const Vocabulary& words);
  /// The line, which joins those that were sent.
  std::string take();

 private:
  void set(std::string text);

  std::string text_;
  std::vector<std::string> sent_;
  std::size_t recalled_ = 0;
  std::string unsent_;  ///< What was being typed before a line was recalled.
  std::vector<std::string> choices_;
  std::size_t choice_ = 0;
  std::size_t choice_start_ = 0;
};

}  // namespace terrella
