#include <cuda_runtime.h>

// Each use makes a name whose prefix alone changes, so the prefix is swapped.
#define CALL(name, ...) cuda##name(__VA_ARGS__)
void release(void* p) { CALL(Free, p); CALL(DeviceSynchronize); }

// More than the prefix changes in one of these, so each name becomes a macro.
#define TYPE(name) cuda##name
TYPE(DeviceProp) properties;
TYPE(Stream_t) stream;

// One of these is the project's own, and must keep its prefix.
#define GET(what) cudaGet##what
int cudaGetAnswer();
int ask() { return GET(Answer)() + GET(LastError)(); }

// A name that HIP lacks is reported where it is made.
#define QUERY(what) cudaFuncGet##what
void query() { QUERY(ParamInfo)(0, 0, 0, 0); }

// No argument takes part.
#define FIXED cudaEvent##Record

// Left alone: a parameter as the prefix, a prefix of the project's, and a piece that is a whole name of CUDA's.
#define JOIN(cuda, name) cuda##name
#define OWN(name) my_##name
#define WRAPPED checked_##cudaMalloc
