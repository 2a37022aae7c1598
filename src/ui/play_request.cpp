#include "exchange/picture.hpp"
#include "ui/client.hpp"

namespace terrella {

ViewRequest view_in(const Arguments& arguments) {
  const std::vector size = arguments.dimensions("--size", 2, Picture::max_size).value_or(std::vector{1280, 720});
  return {.place = arguments.place(),
          .heading = arguments.number("--heading", -360, 360),
          .pitch = arguments.number("--pitch", -90, 90),
          .hour = arguments.number("--time", 0, 24),
          .width = size[0],
          .height = size[1],
          .quality = arguments.has("--quality") ? std::optional(parse_quality("--quality", arguments.text("--quality")))
                                                : std::nullopt,
          .device = arguments.has("--device") ? arguments.text("--device") : ""};
}

PlayRequest play_request_in(const Arguments& arguments, const ServerOptions& base) {
  PlayRequest request;
  request.view = view_in(arguments);
  request.workers = std::max(arguments.workers(), 1);
  request.join = join_options_in(arguments);
  const bool connects = arguments.has("--connect");
  const bool hosts = arguments.has("--host");
  if (connects && (hosts || arguments.names_a_planet()))
    throw UsageError(
        "--connect: the server has its planet already; leave out the world, the planet options and --host");
  if ((connects || hosts) && (request.view.place || request.view.hour))
    throw UsageError("--at and --time are for single player; on a server, an operator can type /teleport and /time");
  for (const Option& option : server_options()) {
    if (arguments.has(option.name) && !hosts && !(connects && option.name == password_option().name))
      throw UsageError(option.name + " is for a server; add --host");
  }
  if (arguments.has("--invitation") && !connects)
    throw UsageError("--invitation is for joining a server; add --connect");
  if (hosts) request.hosting = server_options_in(arguments, base);
  return request;
}

}  // namespace terrella
