// This file loads nothing, so its strings are only text.
const char* names[] = {"libcuda.so.1", "cuInit"};
