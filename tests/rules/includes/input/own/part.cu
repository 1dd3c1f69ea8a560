__global__ void part() {}
