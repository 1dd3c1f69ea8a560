#pragma once
#ifdef __HIP_PLATFORM_AMD__
constexpr int kWarpSize = 64;
#else
constexpr int kWarpSize = 32;
#endif
