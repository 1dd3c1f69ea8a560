// What each header of the toolkit starts with. Translated files include none of them.
#ifndef HIPIFY_TOOLKIT_CORE_H
#define HIPIFY_TOOLKIT_CORE_H

#ifdef __HIP__
#warning "a header that hipify-rs has not translated includes one of CUDA's, so its device code is taken for HIP"
#else
#pragma message("hipify-rs has not translated this file: CUDA's names become HIP's by macros, and nothing is checked")
#endif

// HIP marks its statuses as not to be ignored, and CUDA does not.
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-result"
#endif

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__ 1
#endif

// First, so that vectors are laid out as in the translated files.
#include "vectors.h"
#endif
