constexpr int kWarpSize = 64;
