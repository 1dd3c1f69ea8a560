#pragma once
#define HEADER_THREADS 192
constexpr int header_threads = 96;
#ifndef OVERRIDABLE
#define OVERRIDABLE 64
#endif
#define GROW() grown *= 2
inline int blocks_for(int items, int threads) { return (items + threads - 1) / threads; }
void choose(int& threads);
