// These configure the headers, so the prologue follows them and their conditional.
#define _USE_MATH_DEFINES
#ifndef NDEBUG
#define NDEBUG
#endif
// This one does not.
#define TILE 16
#include <math.h>
