extern __shared__ char at_file_scope[];

__global__ void kernel(double2* out) {
    extern __shared__ unsigned char bytes[];
    __shared__ extern volatile float reversed[];
    extern __shared__ __align__(128) char wider[];
    __shared__ char fixed[64];
    *out = *reinterpret_cast<double2*>(bytes);
}
