// Annotations that only tune NVIDIA's code generation.
#ifndef HIPIFY_ANNOTATIONS_H
#define HIPIFY_ANNOTATIONS_H

// The parameter is const, so nothing but speed depends on whether each thread has a copy.
#define hipify_grid_constant
#define hipify_inline_hint
#define hipify_maxnreg(count)

#endif
