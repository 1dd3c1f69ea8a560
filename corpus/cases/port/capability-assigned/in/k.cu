int main() {
    cudaDeviceProp properties;
    properties.major = 0;
    return cudaGetDeviceProperties(&properties, 0) != cudaSuccess || !(properties.major == 8);
}
