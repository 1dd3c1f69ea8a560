// CUDA's headers become HIP's, in either kind of delimiter.
#include <cuda_runtime.h>
#include "curand_kernel.h"
// A compatibility header takes the place of this one.
#include <cuda_fp16.h>
// HIP has no such header.
#include <cuda_occupancy.h>

// The project's headers keep their names, even one that CUDA has too. A unit's twin has another ending.
#include "own/cuda.h"
#include "own/part.cu"

// A macro of this file is followed, and one of the build is reported.
#define FFT_HEADER <cufft.h>
#include FFT_HEADER
#include CONFIG_HEADER

// A question gets HIP's name, and no finding.
#if __has_include(<cusparse.h>) || __has_include(<cupti.h>)
#endif

// Not found: a file, a folder, and a file that another -I would find.
#include "generated.h"
#include "vendor/first.h"
#include "vendor/second.h"
#include "helper.h"

// Left alone: the system's headers, a dead arm, a comment and a string.
#include "stdio.h"
#include <zlib.h>
#if 0
#include "gone.h"
#endif
// #include <cuda.h>
const char* text = "#include <cuda.h>";

// A path through a toolkit's folder. The last two may lead to something else.
#include "/opt/nvidia/12.4/targets/x86_64-linux/include/cuda_runtime.h"
#include "C:\NVIDIA\v12.4\include\cufft.h"
#include "third_party/gpus/cuda/include/cublas_v2.h"
#include "../include/cuda.h"
#include "/opt/rocm/include/hip/hip_runtime.h"
