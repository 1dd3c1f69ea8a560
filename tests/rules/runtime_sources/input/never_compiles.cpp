// This file compiles nothing, so its strings are only text.
const char* example = "__nv_bfloat16 x;";
