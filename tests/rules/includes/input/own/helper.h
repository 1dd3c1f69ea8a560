// From a folder, the way to a compatibility header is longer.
#include <cuda_bf16.h>
