#ifndef RETIRED_H
#define RETIRED_H
// Every nvcc reaches this too, so the port is not to blame.
#error "include current.h"
#endif
