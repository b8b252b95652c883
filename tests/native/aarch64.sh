#!/usr/bin/env bash
# Builds the codec for aarch64 and runs the test vectors under qemu-user: aarch64.sh [BUILD]
# Needs g++-aarch64-linux-gnu and qemu-user.
# shellcheck source=tests/native/common.sh
source "$(dirname "$0")/common.sh"

build_project "$here/embedded" arm --toolchain "$here/aarch64/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release \
    -DCUBEWARP_CODEC_ONLY=ON -DCUBEWARP_WARNINGS_AS_ERRORS=ON

# This processor has SVE too. The trace names the function of each block of code that runs.
qemu-aarch64 -cpu max -d in_asm -D trace arm/vectors "${vectors[@]}" >arm.bits
sed -n 's/^IN: //p' trace | sort -u | c++filt >ran

# Highway puts each instruction set's code in a namespace of its own.
sets=$(grep -oE '\bN_[A-Z0-9_]+' ran | sort -u | xargs)
[[ $sets == N_NEON ]] || fail "the instruction sets that ran are: $sets"
mapfile -t kernels < <(grep -rhoP 'HWY_EXPORT\(\K\w+' "$root/decoder/codec")
((${#kernels[@]})) || fail "found no kernels in the source"
for kernel in "${kernels[@]}"; do
    grep -q "N_NEON::$kernel(" ran || fail "$kernel never ran"
done

quietly cc -I"$root/decoder/include" "$here/vectors.c" "$build/decoder/codec/libcubewarp_c.so" \
    -Wl,-rpath,"$build/decoder/codec" -o vectors
./vectors "${vectors[@]}" >native.bits 2>log || fail "$(<log)"
cmp native.bits arm.bits || fail "aarch64 and $(uname -m) decode to different bits"
echo "aarch64: ${#kernels[@]} NEON kernels give the same $(wc -c <arm.bits) bytes as $(uname -m), in $SECONDS s"
