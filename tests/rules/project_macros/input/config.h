#ifndef CONFIG_H
#define CONFIG_H

// Whoever includes this file has these.
#define USE_PARAMS 0
#define HAS_FALLBACK

// HIP never defines this.
#ifndef __HIP_PLATFORM_AMD__
#define ON_NVIDIA
#endif

// The build may decide otherwise.
#ifndef USE_EGL
#define USE_EGL 0
#endif

#endif
