#!/usr/bin/env bash
# Builds and loads the examples with the machine's ROCm, as a user would. It needs no GPU, and leaves out the example
# that needs torch.
#
#   examples.sh [WHEEL]     by default, a wheel is built from this checkout
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
wheel=${1:+$(realpath "$1")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PYTORCH_ROCM_ARCH=${PYTORCH_ROCM_ARCH:-gfx942;gfx1100} PATH=$work/venv/bin:$PATH
unset HIPIFY_RS_BIN

python3 -m venv "$work/venv"
pip install --quiet "${wheel:-$root}" cmake wheel
cp -r "$root/examples" "$work"
cd "$work"

hipify-rs build examples/reduce/src -o out --link reduce
hipify-rs doctor out/reduce
hipify-rs nvcc -O2 examples/reduce/src/reduce.cu -o reduce
hipify-rs doctor reduce

pip install --no-build-isolation examples/setuptools examples/pyproject
python -c 'import saxpy, warpsum; print(saxpy.device_count(), "GPUs")'

cmake -S examples/cmake -B build -G Ninja
cmake --build build
build/demo
