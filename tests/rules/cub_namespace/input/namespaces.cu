#include <cub/cub.cuh>

// Names behind these go unseen, so the namespace becomes one with 32-lane warps.
using namespace cub;
using namespace ::cub;
namespace primitives = cub;

// A qualified name goes by the tables.
cub::WarpReduce<int>::TempStorage warp;
cub::BlockReduce<int, 128>::TempStorage block;

// Left alone: a variable, and an alias of the project's that has this name.
int litter(int cub) { return cub; }
namespace zoo { namespace cub = bears; }
