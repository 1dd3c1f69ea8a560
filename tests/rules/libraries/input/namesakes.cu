// Not NVIDIA's: CUTE, the framework for unit tests, and a header of the project.
#include <cute/cute.h>
#include "optix_notes.h"
