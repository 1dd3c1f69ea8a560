// This file does not include config.h, so its macro may have any value here.
#if USE_PARAMS
void unrelated() { cudaFuncGetParamInfo(0, 0, 0, 0); }
#endif
