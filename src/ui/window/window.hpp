#pragma once

#include <SDL.h>

#include "render/vulkan/gpu.hpp"

namespace terrella {

/// The game's one window. Used from the main thread.
class Window {
 public:
  /// Throws an Error that says what to do if there is no display or no Vulkan.
  Window(const std::string& title, int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  SDL_Window* handle() const { return window_; }
  SurfaceSource surface() const;
  VkExtent2D pixels() const;
  /// Pixels for each of the points in which the desktop measures windows and the mouse: 2 on many a laptop.
  float density() const;
  bool is_hidden() const { return (SDL_GetWindowFlags(window_) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) != 0; }
  void toggle_fullscreen();

 private:
  SDL_Window* window_ = nullptr;
};

}  // namespace terrella
