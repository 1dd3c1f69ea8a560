// One finding for each library, at its first header.
#include "NvInfer.h"
#include <optix.h>

// Not reported: a dead arm, and a mere question.
#ifndef __HIP_PLATFORM_AMD__
#include <nvcomp.h>
#endif
#if __has_include(<cudss.h>)
#endif
