// A local variable or a parameter is renamed.
int local(int hipFree, void* p) {
    const int hipSuccess = 2;
    return cudaFree(p) == cudaSuccess ? hipSuccess + hipFree : 0;
}

// Other files may use this one, so it is reported.
namespace rig {
int hipMalloc(void** p, int size);
int allocate(void** p) { return cudaMalloc(p, 4); }
}

// Left alone: a name that nothing becomes, a member, and code for ROCm.
int other(Pose pose, int hipAngle) { return pose.hipSuccess + hipAngle; }
#ifdef __HIP_PLATFORM_AMD__
bool good(hipError_t error) { return error == hipSuccess; }
#endif
