#pragma once

#include <array>
#include <csetjmp>
#include <cstdio>
#include <string>
#include <terrella/core/error.hpp>

namespace terrella {

/// Turns the failures of a C library, whose error handler must not return, into Errors. An exception may not pass
/// through the library's own frames, so the handler jumps back over them.
class CErrorTrap {
 public:
  /// An Error's message starts with this.
  explicit CErrorTrap(const char* prefix) : prefix_(prefix) {}

  /// Runs calls to the library. They must make nothing that has a destructor.
  template <typename Calls>
  void run(Calls&& calls) {
    if (setjmp(exit_) != 0) throw Error(std::string(prefix_) + " (" + message_.data() + ")");
    calls();
  }

  /// For the library's error handler.
  [[noreturn]] void fail(const char* message) {
    std::snprintf(message_.data(), message_.size(), "%s", message);
    std::longjmp(exit_, 1);
  }

 private:
  const char* prefix_;
  std::array<char, 256> message_{};
  std::jmp_buf exit_{};
};

}  // namespace terrella
