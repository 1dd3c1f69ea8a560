// The mark stays off, because the macro has a use that does not spell its name.
static __global__ void k() {}
#define RUN_SMALL(threads) k<<<1, threads>>>()
#define RUN(size) RUN_##size(512)
void run() { RUN_SMALL(64); RUN(SMALL); }
