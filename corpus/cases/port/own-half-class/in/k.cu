namespace own {
class half {
    int bits;
    friend bool operator==(half, half);
};
inline bool operator==(half a, half b) { return a.bits == b.bits; }
}  // namespace own

bool same(own::half a, own::half b) { return a == b; }
