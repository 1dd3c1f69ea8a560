// No kernel gets a mark, though each has a launch of 64 threads.
__global__ void external() {}
namespace {
extern "C" {
__global__ void with_c_linkage() {}
}
}
static __global__ void __launch_bounds__(128) has_bounds() {}
static __global__ void ATTRIBUTES may_have_bounds() {}
static __global__ void address_taken() {}
static __global__ void asked_about() {}
static __global__ void given_to_macro() {}
template <class T> __global__ void defined_elsewhere();
template <class T> __global__ void instantiated() {}
template __global__ void instantiated<float>();
template <class T> __global__ void specialized() {}
template <> __global__ void specialized<float>() {}
template <class T> __global__ void with_state() { static int count; count++; }
#define LAUNCH(kernel) kernel<<<1, 512>>>()

void run(int blocks) {
    external<<<1, 64>>>();
    with_c_linkage<<<1, 64>>>();
    has_bounds<<<1, 64>>>();
    may_have_bounds<<<1, 64>>>();
    address_taken<<<1, 64>>>();
    cudaLaunchKernel((void*)address_taken, 1, 512, nullptr, 0, 0);
    asked_about<<<1, 64>>>();
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, asked_about, 512, 0);
    given_to_macro<<<1, 64>>>();
    LAUNCH(given_to_macro);
    defined_elsewhere<int><<<1, 64>>>();
    instantiated<int><<<1, 64>>>();
    specialized<int><<<1, 64>>>();
    with_state<int><<<1, 64>>>();
}
