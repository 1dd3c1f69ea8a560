#include <stdio.h>

#include "scale.h"

int main() { printf("%s %s\n", no_error(), cudaGetErrorName(cudaErrorInvalidValue)); }
