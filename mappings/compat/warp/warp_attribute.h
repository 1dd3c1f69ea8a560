// Makes a query for the warp size attribute agree with the kernels' warpSize.
#ifndef HIPIFY_WARP_ATTRIBUTE_H
#define HIPIFY_WARP_ATTRIBUTE_H
#include "api_device.h"
#include "warp_size.h"

#ifdef HIPIFY_WARP_NATIVE
#define hipify_attribute_warp_size hipDeviceAttributeWarpSize
#else
#define hipify_attribute_warp_size hipify_attribute_32_lanes
#endif

#endif
