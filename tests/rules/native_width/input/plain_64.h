#define WARP_SIZE 64
