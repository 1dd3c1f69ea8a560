// What comes before a comment that never ends is translated.
cudaStream_t before;
/* cudaStream_t after;
