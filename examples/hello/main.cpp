#include <terrella/client/app.hpp>

int main(int argc, char** argv) {
  terrella::App app("hello", "Hello, planet");
  app.planet = {.terrain = terrella::TerrainType::smooth, .radius = 400, .seed = 7};
  return app.run(argc, argv);
}
