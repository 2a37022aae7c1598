#include "base/os/threads.hpp"

#include <sys/resource.h>

namespace terrella {

// On Linux a thread has a priority of its own.
void lower_thread_priority(int steps) { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + steps); }

}  // namespace terrella
