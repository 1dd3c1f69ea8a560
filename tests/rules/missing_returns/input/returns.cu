#define HD __host__ __device__

struct Sum {
    float total;
    __device__ Sum& operator+=(float x) { total += x; }
    HD const Sum &operator-=(float x) { if (x) { total -= x; } }
    __device__ Sum& add(float x);
};
__device__ Sum& Sum::add(float x) {
    total += x;  // no return
}

// Left alone: one that returns, other results, a parameter, and a deduced type.
__device__ float& pick(float& a, float& b) { if (a > b) { b = a; } return b; }
__device__ float twice(float& x) { x *= 2; }
__device__ void clear(Sum& sum) { sum.total = 0; }
struct Flag { __device__ void operator&=(int) {} __device__ auto& self() { RETURN_SELF; } };
