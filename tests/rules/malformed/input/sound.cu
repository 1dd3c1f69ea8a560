// These only look open: /*
const char* opener = "/*";
const char* raw = R"(")";
// An ordinary literal ends with its line.
#if 0
it's prose
#endif
cudaStream_t after;
