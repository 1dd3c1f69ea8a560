// Not NVIDIA's: a header of the project.
#include "optix_notes.h"
