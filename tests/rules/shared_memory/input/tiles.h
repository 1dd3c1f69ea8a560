namespace tiles {
constexpr int kSide = 100;
constexpr int kCount = kSide * kSide;
}
