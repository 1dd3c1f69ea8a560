// One block of threads, each a fiber. In a wavefront the lanes that are furthest behind run together, which gives
// the hardware's divergence and reconvergence.
#pragma once
#include <atomic>
#include <deque>
#include <unordered_set>

#include "modules.h"

namespace sim {

struct Launch {
    Kernel* kernel;
    dim3 grid, block;
    u32 dynamic_shared;
    bool cooperative;
    std::string arguments;

    u32 threads() const { return block.x * block.y * block.z; }
    u64 blocks() const { return u64(grid.x) * grid.y * grid.z; }
};

struct Wave : Exchange {
    Lane* lanes;
    u64 live;
    // The first of the lanes that run next.
    Lane* chosen;
    bool at_barrier;
    // Since it was last examined.
    bool has_run;
    // The states that it was seen in.
    std::unordered_set<u64> seen;
};

struct Block : Place {
    const Launch* launch;
    std::vector<Lane> lanes;
    std::deque<Wave> waves;
    std::vector<char> shared;
    u32 live_threads;
    // Whether all of it was last seen in a state that it had been in before.
    bool repeats;
    // Whether it gave up its last turn to wait for others.
    bool slept;
    bool read_clock;
    Call root{};

    Block(u32 threads, u32 lanes_per_wave);
    ~Block();
    Block(const Block&) = delete;

    void start(const Launch& launch, const Place& common, u64 number);
    // Runs for a while, or to the end.
    void take_turn();

  private:
    char* fibers;
    u32 effort;
    std::unordered_set<u64> seen_shared;

    void choose(Wave& wave);
    bool advance(Wave& wave);
    void examine();
};

inline Block& block_of(const Lane& lane) { return static_cast<Block&>(*lane.place); }
// What kernels call in the runtime.
const Services& services();
// Says which threads wait where.
std::string describe_threads(const Block& block);

}  // namespace sim
