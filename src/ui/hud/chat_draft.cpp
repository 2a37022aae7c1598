#include "ui/hud/chat_draft.hpp"

#include <absl/strings/match.h>

#include <algorithm>

#include "base/text.hpp"
#include "net/protocol.hpp"

namespace terrella {

void ChatDraft::set(std::string text) {
  text.resize(clipped(text, longest_chat).size());
  text_ = std::move(text);
  choices_.clear();
}

void ChatDraft::begin(const std::string& text) {
  set(text);
  recalled_ = sent_.size();
}

void ChatDraft::add(std::string_view typed) { set(text_ + std::string(typed)); }

void ChatDraft::erase_last() {
  if (!text_.empty()) set(std::string(clipped(text_, text_.size() - 1)));
}

void ChatDraft::recall(int step) {
  if (recalled_ == sent_.size()) unsent_ = text_;
  recalled_ = std::size_t(std::clamp(std::ptrdiff_t(recalled_) + step, std::ptrdiff_t{0}, std::ssize(sent_)));
  set(recalled_ < sent_.size() ? sent_[recalled_] : unsent_);
}

void ChatDraft::complete(const Vocabulary& words) {
  constexpr std::size_t most_choices = 30;
  const bool is_command = text_.starts_with('/');
  std::vector<std::string> choices = choices_;
  choice_ = choices.empty() ? 0 : (choice_ + 1) % choices.size();
  std::vector<std::string> names = words.players;
  if (is_command) names.insert(names.end(), words.places.begin(), words.places.end());
  const bool names_command = is_command && text_.find(' ') == std::string::npos;
  if (names_command) names = words.commands;
  std::ranges::sort(names);
  // The longest ending that starts a name wins, since a place's may have spaces.
  for (std::size_t start = is_command ? 1 : 0; start <= text_.size() && choices.empty(); ++start) {
    const bool starts_word = start == 0 || text_[start - 1] == ' ' || (start == 1 && names_command);
    if (!starts_word) continue;
    choice_start_ = start;
    std::ranges::copy_if(names, std::back_inserter(choices), [&](const std::string& name) {
      return absl::StartsWithIgnoreCase(name, text_.substr(start));
    });
  }
  if (choices.empty()) return;
  choices.resize(std::min(choices.size(), most_choices));
  set(text_.substr(0, choice_start_) + choices[choice_] + (choices.size() == 1 ? " " : ""));
  if (choices.size() > 1) choices_ = std::move(choices);
}

std::string ChatDraft::take() {
  constexpr std::size_t most_sent = 100;
  std::string line(trimmed(text_));
  if (!line.empty() && (sent_.empty() || sent_.back() != line)) sent_.push_back(line);
  if (sent_.size() > most_sent) sent_.erase(sent_.begin());
  begin("");
  return line;
}

}  // namespace terrella
