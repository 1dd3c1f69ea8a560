#include <thrust/copy.h>
#include <thrust/device_ptr.h>

#include <cub/cub.cuh>
struct Twice {
    __host__ __device__ float operator()(int x) const { return 2.f * x; }
};
void f(void* storage, size_t& bytes, int* keys, float* out, int n) {
    cub::CountingInputIterator<int> counting(0);
    cub::TransformInputIterator<float, Twice, cub::CountingInputIterator<int>> twice(counting, Twice());
    cub::DeviceReduce::Sum(storage, bytes, twice, out, CUB_MIN(n, 100));
    cub::DeviceScan::ExclusiveSum(storage, bytes, cub::ConstantInputIterator<int>(1), keys, CUB_MAX(n, 1));
    cub::DeviceRunLengthEncode::Encode(storage, bytes, keys, cub::DiscardOutputIterator<>(), keys, keys, n);
    cub::DeviceMerge::MergePairs(storage, bytes, keys, counting, n, keys, counting, n, keys, keys);
    cub::DeviceSpmv::CsrMV(storage, bytes, out, keys, keys, out, out, n, n, n);
    cub::DeviceReduce::ArgMax(storage, bytes, twice, (cub::KeyValuePair<int, float>*)storage, n);
    static_assert(std::is_same<thrust::iterator_system<decltype(twice)>::type, thrust::any_system_tag>::value, "");
    thrust::copy(twice, twice + n, thrust::device_pointer_cast(out));
}
