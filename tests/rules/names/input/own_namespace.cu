#include <cuda/cmath>

// The project's own namespace `cuda` is left alone, from outside and from within.
namespace mylib {
namespace cuda { int ceil_div(int a, int b); }
int inside(int n) { return cuda::ceil_div(n, 256); }
}
int outside(int n) { return mylib::cuda::ceil_div(n, 256); }

// These are NVIDIA's.
int theirs(int n) { return cuda::ceil_div(n, 256) + ::cuda::ceil_div(n, 2); }

// The project supplies these missing names, behind a pointer and with a trailing return type.
Loader* cudaGLMapBufferObject;
auto cudaGLUnmapBufferObject(unsigned buffer) -> int;

// A leading `::` means NVIDIA's, whatever comes before it and wherever it stands.
struct Sum : public ::cub::WarpReduce<int> {};
DEVICE ::cuda::std::size_t size();
namespace mylib::cuda { int half(int n) { return ::cuda::ceil_div(n, 2); } }
