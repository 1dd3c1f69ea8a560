// Under a condition, that does not count.
#ifdef WITH_RUNTIME
#include <cuda_runtime.h>
#endif
