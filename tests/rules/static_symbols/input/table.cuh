static __constant__ int filled_elsewhere[4];
static __constant__ int fixed[2] = {1, 2};
