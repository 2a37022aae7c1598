#include "ui/window/window.hpp"

#include <SDL_vulkan.h>
#include <fmt/format.h>

#include <algorithm>

namespace terrella {
namespace {

bool has_display() {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  return driver != "offscreen" && driver != "dummy" && driver != "evdev";
}

}  // namespace

Window::Window(const std::string& title, int width, int height) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (!has_display()) {
    SDL_Quit();
    throw Error(
        "there is no display to open a window on; run this from a desktop, or use 'terrella render' for a picture");
  }
  // The game is played without gamepads if this fails.
  SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
  window_ = SDL_CreateWindow(title.c_str(), SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                             SDL_WINDOW_VULKAN | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (window_ != nullptr) return;
  const std::string cause = SDL_GetError();
  SDL_Quit();
  if (cause.find("ulkan") != std::string::npos) throw no_vulkan_device();
  throw Error(fmt::format("cannot open a window: {}", cause));
}

Window::~Window() {
  SDL_DestroyWindow(window_);
  SDL_Quit();
}

SurfaceSource Window::surface() const {
  return {vk::list<const char*>(SDL_Vulkan_GetInstanceExtensions, window_), [window = window_](VkInstance instance) {
            VkSurfaceKHR made = VK_NULL_HANDLE;
            if (SDL_Vulkan_CreateSurface(window, instance, &made) == SDL_FALSE) {
              throw Error(fmt::format("cannot draw to the window: {}", SDL_GetError()));
            }
            return made;
          }};
}

VkExtent2D Window::pixels() const {
  int width = 0;
  int height = 0;
  SDL_Vulkan_GetDrawableSize(window_, &width, &height);
  return {std::uint32_t(width), std::uint32_t(height)};
}

float Window::density() const {
  int height = 0;
  SDL_GetWindowSize(window_, nullptr, &height);
  return float(std::max(pixels().height, 1U)) / float(std::max(height, 1));
}

void Window::toggle_fullscreen() {
  const bool full = (SDL_GetWindowFlags(window_) & SDL_WINDOW_FULLSCREEN) != 0;
  SDL_SetWindowFullscreen(window_, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

}  // namespace terrella
