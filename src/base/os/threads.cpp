#include "base/os/threads.hpp"

#include <sched.h>
#include <sys/resource.h>

namespace terrella {

// On Linux a thread has a priority of its own.
void lower_thread_priority(int steps) { setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + steps); }

int usable_cores() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace terrella
