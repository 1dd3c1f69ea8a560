extern "C" __global__ void add(int* sum, int term) { atomicAdd(sum, term); }
