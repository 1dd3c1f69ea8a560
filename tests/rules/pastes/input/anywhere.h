// A header's macro may be used anywhere, so every name that it can make counts.
#define FFT(from, to) cufftExec##from##2##to
#define PEER(verb) cudaDevice##verb##PeerAccess
#define EVENT(name) cudaEventCreate##name
