#define STANDARD(name) <cuda/std/name>
#define LIBRARY(name) <name.h>
#include STANDARD(utility)
#include LIBRARY(cufft)
#include LIBRARY(stdio)
#include LIBRARY(nvml)
#include "own/standard.h"
#include BY_RELEASE(tuple)
#include BY_FLAG(tuple)
#include <cccl/cuda/std/array>
