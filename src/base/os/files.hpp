#pragma once

#include <cstdio>
#include <filesystem>
#include <span>
#include <string_view>
#include <terrella/core/error.hpp>

namespace terrella {

/// A file that appears whole or not at all: it is written beside its place, and moved there by `commit`.
///
/// Every member throws an Error that names the file. Making one early finds a bad path before any long work. It refuses
/// to replace a database, so that a slip on the command line cannot destroy a world.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& path() const { return path_; }
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  void commit();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::FILE* file_ = nullptr;
};

/// Whether an errno says that a disk, or the user's share of it, is full.
bool means_disk_is_full(int system_error);
/// Names the file and the cause.
Error write_failure(const std::filesystem::path& path, int system_error);

bool is_writable(const std::filesystem::path& path);
/// Waits until a file or folder is on the disk. Returns 0, or else an errno.
int sync_to_disk(const std::filesystem::path& path);
/// Makes a file that only the user can read, whole or not at all, unless another program makes it first. Returns 0, or
/// else an errno.
int create_secret_file(const std::filesystem::path& path, std::string_view text);

/// Whether a file starts as every SQLite database does.
bool is_database(const std::filesystem::path& path);

/// Makes a folder and its parents. Throws an Error that names it.
void make_folder(const std::filesystem::path& folder);

/// A file's extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

/// All of a file. Throws an Error that names it if it cannot be read or is longer than `limit` bytes.
std::string read_file(const std::filesystem::path& path, std::size_t limit);

}  // namespace terrella
