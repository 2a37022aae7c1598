#include "client/client.hpp"
namespace terrella { void run_client(PlayRequest) {} }
