#include <nvrtc.h>

// Source for NVRTC is not translated, so what hipRTC lacks is reported.
const char* source = R"(
#include <cuda_bf16.h>
#if __CUDA_ARCH__ >= 800
__device__ __nv_bfloat16 first(__nv_bfloat16 x) { return __shfl_sync(~0u, x, 0); }
#endif
)";
const char* escaped = "int x;\n__nv_bfloat162 pair;";

// hipRTC knows only the last of these options.
const char* options[] = {"--gpu-architecture=compute_80", "--use_fast_math", "-std=c++17"};

// Not reported: source that suits both, and a message.
const char* portable = "__global__ void wait() { __syncthreads(); }";
const char* message = "no support for __nv_bfloat16";

void compile(nvrtcProgram* program) {
    nvrtcCreateProgram(program, source, "first.cu", 0, nullptr, nullptr);
    nvrtcCompileProgram(*program, 3, options);
}
