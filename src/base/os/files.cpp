#include "base/os/files.hpp"

#include <absl/strings/ascii.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <memory>
#include <terrella/core/error.hpp>

namespace terrella {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using InputFile = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored;
  const auto status = std::filesystem::status(path_, ignored);
  if (path_.filename().empty() || (exists(status) && !is_regular_file(status))) {
    throw Error(fmt::format("{}: cannot write: it is not a plain file; give a file's name", path_.string()));
  }
  if (is_database(path_)) {
    throw Error(fmt::format("{}: is a world, which is never overwritten; choose another name", path_.string()));
  }
  partial_ = path_.parent_path() / fmt::format(".terrella-{}-{}.partial", getpid(), std::filesystem::hash_value(path_));
  file_ = std::fopen(partial_.c_str(), "wb");
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr) std::fclose(file_);
  std::error_code ignored;
  std::filesystem::remove(partial_, ignored);
}

void OutputFile::write(std::span<const std::byte> bytes) {
  if (!bytes.empty() && std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void OutputFile::commit() {
  if (std::fflush(file_) != 0 || fsync(fileno(file_)) != 0 || std::rename(partial_.c_str(), path_.c_str()) != 0) fail();
}

void OutputFile::fail() const { throw write_failure(path_, errno); }

bool means_disk_is_full(int system_error) { return system_error == ENOSPC || system_error == EDQUOT; }

Error write_failure(const std::filesystem::path& path, int system_error) {
  return Error(fmt::format(
      "{}: cannot write: {}", path.string(),
      means_disk_is_full(system_error) ? "the disk is full; free some space" : std::strerror(system_error)));
}

bool is_writable(const std::filesystem::path& path) { return access(path.c_str(), W_OK) == 0; }

int sync_to_disk(const std::filesystem::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int failure = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  // Some file systems cannot sync a folder, and need not.
  return failure == EINVAL ? 0 : failure;
}

int create_secret_file(const std::filesystem::path& path, std::string_view text) {
  std::string partial = path.string() + "-XXXXXX";
  const int file = mkstemp(partial.data());
  if (file < 0) return errno;
  const bool stored =
      write(file, text.data(), text.size()) == std::ssize(text) && fsync(file) == 0 &&
      (link(partial.c_str(), path.c_str()) == 0 || errno == EEXIST || std::rename(partial.c_str(), path.c_str()) == 0);
  // A write that is cut short sets no errno.
  const int failure = stored ? 0 : errno != 0 ? errno : ENOSPC;
  close(file);
  unlink(partial.c_str());
  return failure;
}

bool is_database(const std::filesystem::path& path) {
  const InputFile file(std::fopen(path.c_str(), "rb"));
  std::array<char, 16> start{};
  return file && std::fread(start.data(), 1, start.size(), file.get()) == start.size() &&
         std::memcmp(start.data(), "SQLite format 3", start.size()) == 0;
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  if (failure) throw Error(fmt::format("{}: cannot make the folder: {}", folder.string(), failure.message()));
}

std::string extension_of(const std::filesystem::path& path) { return absl::AsciiStrToLower(path.extension().string()); }

std::string read_file(const std::filesystem::path& path, std::size_t limit) {
  const auto fail = [&path](std::string_view why) {
    return Error(fmt::format("{}: cannot read: {}", path.string(), why));
  };
  const auto too_long = [&] { return fail(fmt::format("it is longer than the limit of {} bytes", limit)); };
  const InputFile file(std::fopen(path.c_str(), "rb"));
  if (!file) throw fail(std::strerror(errno));
  std::string bytes;
  std::error_code unknown;
  if (const auto size = std::filesystem::file_size(path, unknown); !unknown) {
    if (size > limit) throw too_long();
    bytes.reserve(size);
  }
  std::array<char, 1 << 16> buffer{};
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    if (bytes.size() + count > limit) throw too_long();
    bytes.append(buffer.data(), count);
  }
  if (std::ferror(file.get()) != 0) throw fail(std::strerror(errno));
  return bytes;
}

}  // namespace terrella
