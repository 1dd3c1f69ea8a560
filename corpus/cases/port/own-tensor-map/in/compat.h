#ifdef __HIP_PLATFORM_AMD__
struct CUtensorMap {
    char unused;
};
#else
#include <cuda.h>
#endif
