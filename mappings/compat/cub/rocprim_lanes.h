// rocPRIM, under hipCUB and Thrust, takes a wavefront's size from the GPU's family and not from the compiler.
#ifndef HIPIFY_ROCPRIM_LANES_H
#define HIPIFY_ROCPRIM_LANES_H
#if defined(__HIP_DEVICE_COMPILE__) && (defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__))
#if !__has_builtin(__builtin_amdgcn_ballot_w32)
#error "CUB and Thrust would compute wrong results on this GPU with -mwavefrontsize64; compile this file without it"
#endif
#endif
#endif
