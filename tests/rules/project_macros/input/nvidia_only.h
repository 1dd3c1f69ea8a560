// Only a dead arm includes this file, so nothing in it is reported.
inline void behind_dead_arm() { cudaFuncGetParamInfo(0, 0, 0, 0); }
