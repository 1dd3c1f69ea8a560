// Nothing here has to do with CUDA.
template <class Header> int version(Header header) { return header.major; }
