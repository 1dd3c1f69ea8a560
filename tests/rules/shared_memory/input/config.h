#include "tiles.h"
using Element = double;
