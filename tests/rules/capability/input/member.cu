#include "handle.h"

// Only the header says what `device_` is.
int Handle::level() const { return device_.major * 10 + version_.minor; }
