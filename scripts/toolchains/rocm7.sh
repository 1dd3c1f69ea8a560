#!/usr/bin/env bash
# Lays out ROCm 7.2 in DIR on Debian 12, from Debian's packages alone. It needs no GPU.
#
#   rocm7.sh DIR && export ROCM_PATH=DIR    with clang 22, which ROCm 7.2 was made for
#   rocm7.sh DIR 23                         with clang 23, whose offload driver is the new one
#
#   DIR             laid out as AMD's packages are
#   DIR/debian/usr  the same ROCm as Debian lays it out
#   DIR/bin/run     runs a program with the newer C library that this HIP runtime needs
#
# hipBLAS, hipFFT and the other libraries link but do not load: the kernels behind them would take gigabytes.
# Clang 23 cannot compile 7.2's hip_fp16.h, so it serves only to test commands and objects.
# Packages are only unpacked, never installed. DIR/versions.txt records them. Running it again is quick.
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=scripts/toolchains/debian.sh
. "$here/debian.sh"
mkdir -p "${1:?usage: rocm7.sh DIR [23]}"
dir=$(cd "$1" && pwd -P)
llvm=${2:-22}

experimental=(
    hipcc libamdhip64-dev libamdhip64-7 libhsa-runtime64-1 rocm-device-libs-22 libhipcub-dev librocprim-dev
    librocthrust-dev libhipblas-dev librocblas-dev libhipfft-dev libhiprand-dev librocrand-dev libhipsparse-dev
    libhipsolver-dev libhiprtc7 libhipblas3 libhipfft0 libhiprand1 libhipsparse4 libhipsolver1 libroctx64-4
)
unstable=(libhipblas-common-dev libhipblaslt-dev libmiopen-dev librccl-dev libroctx-dev)
# What the programs and libraries of those suites need.
newer_system=(
    libc6 libstdc++6 libgcc-s1 libbsd0 libdrm2 libdrm-amdgpu1 libedit2 libelf1t64 libffi8
    libmd0 libnuma1 libtinfo6 libxml2-16 libz3-4 libzstd1 zlib1g
)
compiler=({clang,clang-tools,lld,llvm}-"$llvm" "libclang-common-$llvm-dev" "libclang-rt-$llvm-dev")
compiler+=("libclang-cpp$llvm" "libllvm$llvm" "libomp-$llvm-dev")

install_missing patchelf libz3-4 libedit2 libxml2 ninja-build
stamp="$dir $llvm $(cat "$0" "$here/debian.sh" | cksum)"
[ "$(cat "$dir/.stamp" 2>/dev/null)" != "$stamp" ] || exit 0

tmp=$(mktemp -d)
trap 'rm -rf "$tmp"' EXIT
if [ "$llvm" = 22 ]; then
    use_system_suites
    download "$tmp/rocm" "${compiler[@]}" "$(apt-cache depends libomp-22-dev | grep -om1 'libomp5[-0-9]*')"
else
    unstable+=("${compiler[@]}")
fi
use_suites "$tmp/newer" sid experimental
download "$tmp/rocm" "${experimental[@]/%//experimental}" "${unstable[@]}"
download "$tmp/system" "${newer_system[@]}"

rm -rf "${dir:?}"/{bin,include,lib,libexec,llvm,llvm-*,share,amdgcn,debian,.info}
unpack "$tmp/rocm" "$dir/debian"
unpack "$tmp/system" "$tmp/root"
usr=$dir/debian/usr
libraries=$usr/lib/x86_64-linux-gnu
loader=$dir/libexec/ld-linux-x86-64.so.2
mkdir -p "$dir"/{bin,lib,share,amdgcn,.info}
mv "$tmp/root/usr/lib/x86_64-linux-gnu" "$dir/libexec"

# Programs from the newer Debian get its loader and libraries. Those from Debian 12 get only LLVM's.
llvm_libraries=$libraries:$usr/lib/llvm-$llvm/lib
private() { patchelf --set-interpreter "$loader" --force-rpath --set-rpath "$dir/libexec:$llvm_libraries" "$1"; }
private "$usr/bin/hipcc"
private "$usr/bin/hipconfig"
# A library's own RUNPATH would hide the program's RPATH from its dependencies.
find "$usr/lib" -type f \( -name 'libLLVM*.so*' -o -name 'libclang-cpp.so*' \) -exec patchelf --remove-rpath {} \;
while IFS= read -r program; do
    [ "$(head -c 4 "$program" | tail -c 3)" = ELF ] || continue
    if [ "$llvm" = 22 ]; then patchelf --force-rpath --set-rpath "$llvm_libraries" "$program"; else private "$program"; fi
done < <(find "$usr/lib/llvm-$llvm/bin" -type f)

cp -al "$usr/include" "$dir/"
cp -al "$usr/share/hip" "$dir/share/"
cp -al "$usr"/bin/{hipcc,hipconfig} "$dir/bin/"
cp -al "$(dirname "$(find "$usr/lib" -name ocml.bc -print -quit)")" "$dir/amdgcn/bitcode"
cp -al "$libraries"/lib{amdhip64,hiprtc,hipblas,hipfft,hiprand,hipsparse,hipsolver,roctx64}.so* "$dir/lib/"
cp -al "$libraries"/libhsa* "$dir/libexec/"
dpkg-deb -f "$tmp"/rocm/libamdhip64-dev_*.deb Version | sed 's/-.*//' >"$dir/.info/version"
# CMake's files for HIP are one folder deeper in Debian's layout, and count their way up.
mkdir -p "$dir/lib/x86_64-linux-gnu/cmake"
cp -al "$libraries/cmake/hip-lang" "$dir/lib/x86_64-linux-gnu/cmake/"
ln -sr "$dir"/lib/libamdhip64.so.*.*.* "$dir/lib/x86_64-linux-gnu/"

# The linker would otherwise insist on the newer C library, and on the kernels' libraries.
wrap_clang "$dir" "$usr/lib/llvm-$llvm/bin" -Wl,--allow-shlib-undefined
printf '#!/bin/sh\nexec %q --library-path %q"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" "$@"\n' "$loader" "$dir/libexec" >"$dir/bin/run"
chmod +x "$dir/bin/run"

(cd "$tmp/rocm" && ls) >"$dir/versions.txt"
echo "$stamp" >"$dir/.stamp"
