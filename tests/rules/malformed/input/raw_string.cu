// Only `)end` and a quote would close this.
const char* text = R"end(cudaStream_t )";
cudaStream_t after;
