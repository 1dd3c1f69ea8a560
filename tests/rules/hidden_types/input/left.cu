// Nothing hides the type here.
cudaError_t plain(cudaError error) { cudaError_t copy = error; return copy; }
