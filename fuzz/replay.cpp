// Stands in for libFuzzer's main in ordinary builds: it runs a target on each file that it is given.

#include <fstream>
#include <iterator>
#include <terrella/core/wire.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

int main(int argc, char** argv) {
  for (const char* path : std::span(argv + 1, argv + argc)) {
    std::ifstream file(path, std::ios::binary);
    if (!file) return 1;
    const terrella::Bytes bytes(std::istreambuf_iterator<char>(file), {});
    LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
  }
  return 0;
}
