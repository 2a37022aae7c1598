#include "base/os/terminal.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace terrella {
namespace {

int descriptor_of(Stream stream) { return stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO; }
bool is_worth_retrying(int error) { return error == EINTR || error == EAGAIN; }

}  // namespace

bool is_terminal(Stream stream) { return isatty(descriptor_of(stream)) != 0; }

void write_all(Stream stream, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = write(descriptor_of(stream), text.data(), text.size());
    if (count < 0 && !is_worth_retrying(errno)) return;
    if (pollfd output = {descriptor_of(stream), POLLOUT, 0}; count < 0) poll(&output, 1, -1);
    if (count > 0) text.remove_prefix(std::size_t(count));
  }
}

MutedErrors::MutedErrors() : kept_(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3)) {
  const int nowhere = kept_ < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
  if (nowhere < 0) return;
  dup2(nowhere, STDERR_FILENO);
  close(nowhere);
}

MutedErrors::~MutedErrors() {
  if (kept_ < 0) return;
  dup2(kept_, STDERR_FILENO);
  close(kept_);
}

bool input_is_ready() {
  pollfd input = {STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0;
}

InputState read_input(std::string& text) {
  std::array<char, 4096> buffer{};
  // Another process may have made the descriptor non-blocking.
  pollfd input = {STDIN_FILENO, POLLIN, 0};
  poll(&input, 1, -1);
  const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
  if (count < 0) return is_worth_retrying(errno) ? InputState::open : InputState::failed;
  text.append(buffer.data(), std::size_t(count));
  return count == 0 ? InputState::ended : InputState::open;
}

}  // namespace terrella
