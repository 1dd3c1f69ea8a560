#include "opaque.h"

bool null_is_default() { return is_default(nullptr); }
