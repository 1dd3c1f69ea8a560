#include <cuda_runtime.h>

void launch(int n, cudaStream_t stream) {
    // nvcc allows blanks in either bracket.
    kernel << <1, 32>> >(n);
    kernel<< < 1, 32 > > >(n);

    // A shift does not end the launch.
    kernel<< <(n >> 5), 32, 0, stream>> >(n);

    // Nor do a template's arguments.
    kernel<< <1, size<int> >> >(n);

    // Right as it is.
    kernel<<<1, 32>>>(n);
}

// This is no launch, but clang would read one.
template <class T> struct Box {
    friend Stream& operator<<<>(Stream&, const Box&);
    friend Sink& operator<< <>(Sink&, const Box&);
};

// Left alone: shifts, nested templates and a string.
int shifted = 1 << 2 << 3;
Box<Box<Box<int> > > nested;
const char* text = "kernel<< <1, 1>> >()";
