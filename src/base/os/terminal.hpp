#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace terrella {

enum class Stream : std::uint8_t { output, errors };
enum class InputState : std::uint8_t { open, ended, failed };

bool is_terminal(Stream stream);
/// Waits for as long as the reader does. It takes no lock of stdio's, which a stuck thread would hold against the
/// process's exit. A closed pipe loses the text.
void write_all(Stream stream, std::string_view text);

/// While it lives, whatever the process writes to standard error is lost.
class MutedErrors {
 public:
  MutedErrors();
  MutedErrors(const MutedErrors&) = delete;
  MutedErrors& operator=(const MutedErrors&) = delete;
  ~MutedErrors();

 private:
  int kept_;
};

/// Whether `read_input` would return at once.
bool input_is_ready();
/// Appends up to 4 kB of standard input, and waits if there is none yet.
InputState read_input(std::string& text);

}  // namespace terrella
