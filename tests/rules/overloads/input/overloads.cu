#include <cuda_runtime.h>

// Both parameters become one type, so these would be two definitions of one function.
void wait(cudaStream_t stream) {}
void wait(CUstream other_name) {}

// Not reported: types that stay apart, and mere declarations.
void destroy(cudaStream_t stream) {}
void destroy(CUevent event) {}
void declared(cudaEvent_t event);
void declared(CUevent event);

// Not reported: different scopes, and arms that exclude each other.
namespace runtime { void record(cudaEvent_t event) {} }
namespace driver { void record(CUevent event) {} }
#ifdef DRIVER
void query(CUstream stream) {}
#else
void query(cudaStream_t stream) {}
#endif
