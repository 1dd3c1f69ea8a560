#include <cuda_runtime.h>

// nvcc does without the keyword if the argument is a value. Clang does not.
template <class Tile, int N> __device__ void needs(Tile tile, Tile* next) {
    tile.load<4>();
    tile.fill<true>(0);
    next->load<N + 1>();
    Tile::make<2>();
    Traits<Tile>::make<N>();
}

template <class Tile, class T> __device__ bool left_alone(Tile tile, Pair pair, float low) {
    // The keyword is there, or nvcc would have asked for it.
    tile.template load<4>();
    tile.as<T>();
    tile.as<int8_t>();

    // No members: a free function, and functions in namespaces.
    load<4>(tile);
    std::get<0>(pair);
    detail::load<4>(tile);

    // Comparisons, and a comment: tile.load<4>()
    return tile.x<low && tile.y>(low);
}

// A declaration must not have the keyword.
template <> void Holder<int>::make<2>() {}

// The argument depends on the build, is imported, or is declared by a macro.
#ifdef WIDE
constexpr int width = 8;
#else
constexpr int width = 4;
#endif
using config::depth;
template <class T> struct Derived : Base<T> { int get(T t) { return this->at<width>(1) + t.at<depth>(1); } };
TEMPLATE_HEAD int sized(T t) { return t.at<W>(1); }

// The last part of a qualified name tells a value from a type.
template <int N> void qualified(Tile<N> tile) {
    tile.load<copy::Fill::kNone>(0);
    tile.as<std::int8_t>();
}
