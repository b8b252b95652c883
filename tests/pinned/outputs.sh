#!/usr/bin/env bash
# Prints a hash of what each command writes, over the samples and cases with several sets of options.
#
# The test compares it with SHA256SUMS, so a change that should only move code cannot change a byte unnoticed. After a
# change that is meant to alter the output, `./dev pin` records it again, and the diff shows which files it reached.
set -euo pipefail
export LC_ALL=C
program=$(realpath "$1")
cd "$(dirname "$0")/../.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# pin NAME ARGUMENT... runs the program, and hashes every file that it wrote into $out.
out=$scratch/out
pin() {
    local name=$1
    shift
    rm -rf "$out"
    mkdir "$out"
    "$program" "$@" >/dev/null 2>"$scratch/errors" || { cat "$scratch/errors" >&2; exit 1; }
    # meshoptimizer's versions choose differently between codings of one size, so its size and meaning are pinned.
    if [[ " $* " == *" --meshopt "* ]]; then
        stat -c %s "$out/model.glb" >"$out/size"
        "$program" decode "$out/model.glb" "$scratch/plain.glb" >/dev/null 2>&1
        mv "$scratch/plain.glb" "$out/model.glb"
    fi
    echo "$(cd "$out" && find . -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum | cut -c1-16)  $name"
}

samples=(samples/Models/*/glTF-Binary/*.glb)
option_sets=(
    ""
    "--pose-error 1mm --translation-error 1mm --frame-error 1 --layout stream"
    "--rotation-bits 32 --frame-bits 24 --translation-error 0.1mm --vertex-error 0.5% --meshopt"
)
for model in "${samples[@]}" tests/cases/ordinary/*.{glb,gltf}; do
    for options in "${option_sets[@]}"; do
        read -ra words <<<"$options"
        pin "encode ${model##*/}${options:+ $options}" encode "$model" "$out/model.glb" "${words[@]}"
    done
    pin "pack ${model##*/}" pack "$model" "$out/model.glb"
done
for model in "${samples[@]}"; do
    pin "encode ${model##*/} --split-clips --fallback" encode "$model" "$out/model.gltf" --split-clips --fallback
done

walk=samples/Models/SkinnedWalk
cloth=samples/Models/WavingCloth/glTF-Binary/WavingCloth.glb
pin "mirror plain" mirror $walk/glTF-Binary/SkinnedWalk.glb "$out/model.glb" --clip 0
pin "mirror coded" mirror $walk/glTF-Cubewarp/SkinnedWalk.gltf "$out/model.glb" --clip 0
pin "mirror packed" mirror $walk/glTF-Cubewarp-Packed/SkinnedWalk.glb "$out/model.glb" --clip 0
pin "export" export $walk/glTF-Binary/SkinnedWalk.glb "$out/walk.npy" --clip 0
cp "$out"/walk.* "$scratch"
pin "import" import $walk/glTF-Binary/SkinnedWalk.glb "$scratch/walk.npy" "$out/model.glb" --clip again
pin "fit-skin" fit-skin $cloth "$out/model.glb" --vertex-error 1%
pin "fit-skin --meshopt" fit-skin $cloth "$out/model.glb" --vertex-error 2% --meshopt
