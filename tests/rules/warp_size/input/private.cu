// A class's own member may be private, so the member is renamed and only the properties are stood in for.
class Launch {
    int warpSize;
    int lanes(const Launch& other, cudaDeviceProp gpu) const { return other.warpSize + gpu.warpSize; }
};
