// The first include is the runtime already.
#include <cuda_runtime.h>
