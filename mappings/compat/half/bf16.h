// Takes the place of cuda_bf16.h, which brings half along.
#ifndef HIPIFY_BF16_H
#define HIPIFY_BF16_H
#include "bf16_type.h"
#include "fp16.h"
#endif
