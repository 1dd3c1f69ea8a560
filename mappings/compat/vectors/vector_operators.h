// The operators that HIP gives its vectors and CUDA does not. They serve code that was written for HIP. Each is a
// template that takes a conversion to reach, so any operator of the project's own is the better match.
#ifndef HIPIFY_VECTOR_OPERATORS_H
#define HIPIFY_VECTOR_OPERATORS_H

// A vector of `n` elements, or a number that stands for each of them.
#define HIPIFY_VECTOR_OPERAND(n) ::hipify::vectors::operand<T, n>
#define HIPIFY_VECTOR_OPERATOR \
    template <class = void>    \
    friend __host__ __device__

#define HIPIFY_VECTOR_FILLED(n, value)                     \
    HIP_vector_type result;                                \
    for (unsigned i = 0; i < n; ++i) result[i] = T(value); \
    return result;

#define HIPIFY_VECTOR_BINARY(n, op)                                                                              \
    HIPIFY_VECTOR_OPERATOR HIP_vector_type operator op(HIPIFY_VECTOR_OPERAND(n) a, HIPIFY_VECTOR_OPERAND(n) b) { \
        HIPIFY_VECTOR_FILLED(n, a.at[i] op b.at[i]);                                                             \
    }                                                                                                            \
    HIPIFY_VECTOR_OPERATOR HIP_vector_type& operator op## = (HIP_vector_type & a, HIPIFY_VECTOR_OPERAND(n) b) {  \
        for (unsigned i = 0; i < n; ++i) a[i] = T(a[i] op b.at[i]);                                              \
        return a;                                                                                                \
    }

#define HIPIFY_VECTOR_UNARY(n, op)                                                   \
    HIPIFY_VECTOR_OPERATOR HIP_vector_type operator op(HIPIFY_VECTOR_OPERAND(n) a) { \
        HIPIFY_VECTOR_FILLED(n, op a.at[i]);                                         \
    }

#define HIPIFY_VECTOR_STEP(n, op)                                             \
    HIPIFY_VECTOR_OPERATOR HIP_vector_type& operator op(HIP_vector_type& a) { \
        for (unsigned i = 0; i < n; ++i) op a[i];                             \
        return a;                                                             \
    }                                                                         \
    HIPIFY_VECTOR_OPERATOR HIP_vector_type operator op(HIP_vector_type& a, int) { HIPIFY_VECTOR_FILLED(n, a[i] op); }

#define HIPIFY_VECTOR_COMPARISON(n, op, if_equal)                                                     \
    HIPIFY_VECTOR_OPERATOR bool operator op(HIPIFY_VECTOR_OPERAND(n) a, HIPIFY_VECTOR_OPERAND(n) b) { \
        bool equal = true;                                                                            \
        for (unsigned i = 0; i < n; ++i) equal &= a.at[i] == b.at[i];                                 \
        return equal == if_equal;                                                                     \
    }

// They are friends, because a conversion leaves nothing to deduce the vector's type from.
#define HIPIFY_VECTOR_OPERATORS(n)        \
    HIPIFY_VECTOR_BINARY(n, +)            \
    HIPIFY_VECTOR_BINARY(n, -)            \
    HIPIFY_VECTOR_BINARY(n, *)            \
    HIPIFY_VECTOR_BINARY(n, /)            \
    HIPIFY_VECTOR_BINARY(n, %)            \
    HIPIFY_VECTOR_BINARY(n, &)            \
    HIPIFY_VECTOR_BINARY(n, |)            \
    HIPIFY_VECTOR_BINARY(n, ^)            \
    HIPIFY_VECTOR_BINARY(n, <<)           \
    HIPIFY_VECTOR_BINARY(n, >>)           \
    HIPIFY_VECTOR_UNARY(n, -)             \
    HIPIFY_VECTOR_UNARY(n, ~)             \
    HIPIFY_VECTOR_STEP(n, ++)             \
    HIPIFY_VECTOR_STEP(n, --)             \
    HIPIFY_VECTOR_COMPARISON(n, ==, true) \
    HIPIFY_VECTOR_COMPARISON(n, !=, false)

#endif
