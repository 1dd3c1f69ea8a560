#define LOW_BITS(n) ((1u << (n)) - 1)
#define BIT(n) (1u << (n))

template <int BITS>
__global__ void marked(unsigned* out, int n, unsigned lane) {
    out[0] = 0xffffffffu >> (32 - lane);
    out[1] = out[1] << n | out[2] >> n + 1;
    out[2] <<= n;
    out[3] = (1u << BITS) - 1;
    out[4] = out[out[0] >> n] >> out[1 << n];
}

struct Fields { unsigned low : 4; };
template <class T> struct Box { T value; };

template <int BITS>
__global__ void left_alone(unsigned* out, int n, Fields* fields) {
    constexpr int step = 3;
    out[0] = out[0] >> 5 | out[1] << step | out[2] << BITS;
    out[1] = out[1] << (n & 31) | out[2] >> n % 32;
    fields->low <<= n;
    Box<Box<int>> nested;
    out[2] = nested.value.value;
}

unsigned on_host(unsigned value, int n) { return value >> n; }

// Left alone: the ends of templates, a class's operator, and a bit-field.
struct Reader { __device__ Reader& operator>>(int& value); };
struct Flags { unsigned bits : 7; __device__ void push(int n) { bits <<= n; } };
template <class T> __device__ void others(Reader in, int n) {
    Box<Tile<1 << 2, 4>> box;
    std::conditional_t<is_small<T> || is_odd<T>, int, Box<T>> sum = 0;
    in >> n;
}
