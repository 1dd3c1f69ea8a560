#include "library.cuh"
#include "generated.inc"
