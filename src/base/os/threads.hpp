#pragma once

namespace terrella {

/// Makes the calling thread give way to others, by so many steps of `nice`, where the system allows.
void lower_thread_priority(int steps);

/// How many this thread may run on.
int usable_cores();

}  // namespace terrella
