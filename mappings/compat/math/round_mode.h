// cudaRoundMode.
#ifndef HIPIFY_ROUND_MODE_H
#define HIPIFY_ROUND_MODE_H
enum hipify_RoundMode { hipify_RoundNearest, hipify_RoundZero, hipify_RoundPosInf, hipify_RoundMinInf };
#endif
