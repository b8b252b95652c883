#!/usr/bin/env bash
# Makes the tables and pictures of the manual. `./dev results NAME [CORPUS]` builds what each needs, and runs this.
set -euo pipefail
corpus=${CUBEWARP_CORPUS:-../shared/corpus}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

whole() {
    node tests/bench/whole.mjs
}

sizes() {
    node tests/bench/sizes.mjs rotations poses frames translations
}

# Appends the processor time of a command, on all its threads, to a file in the scratch folder.
clock() {
    local TIMEFORMAT='%3U %3S' log=$scratch/$1
    shift
    { time "$@" >/dev/null 2>&1; } 2>>"$log"
}

median_milliseconds() {
    awk '{ print 1000 * ($1 + $2) }' "$scratch/$1" | sort -n | awk '{ times[NR] = $1 } END { print times[(NR + 1) / 2] }'
}

# The peer is Debian's gltfpack, because it is native code and npm's is WebAssembly. The two take turns.
encode_time() {
    local model name ours peer
    echo "| Model | Ours, ms | gltfpack, ms | Time over gltfpack's |"
    echo "| --- | ---: | ---: | ---: |"
    for model in "$corpus"/{animation/KayKitKnight.glb,tangents/FlightHelmet/FlightHelmet.gltf}; do
        name=$(basename "${model%.*}")
        for _ in {1..11}; do
            clock "$name.ours" build/bin/cubewarp encode "$model" "$scratch/ours.glb" --threads 1
            clock "$name.peer" gltfpack -cc -i "$model" -o "$scratch/peer.glb"
        done
        ours=$(median_milliseconds "$name.ours")
        peer=$(median_milliseconds "$name.peer")
        printf '| %s | %d | %d | %.2f |\n' "$name" "$ours" "$peer" "$(jq -n "$ours / $peer")"
    done
}

size_plot() {
    node tests/bench/sizes.mjs curve | tee "$scratch/sizes.tsv"
    gnuplot <<PLOT
set terminal pngcairo size 760,420 font "sans,11"
set output "docs/images/size-against-error.png"
set logscale x
set xrange [0.005:1]
set yrange [0:]
set grid
set xlabel "largest rotation error, degrees"
set ylabel "bits per key"
set style data linespoints
plot "$scratch/sizes.tsv" skip 1 using 2:5 title "meshoptimizer" lc "#777777" lw 2 pt 7, \\
    "" skip 1 using 2:6 title "meshoptimizer + Brotli" lc "#777777" lw 2 pt 6 dt 2, \\
    "" skip 1 using 2:3 title "Cubewarp" lc "#d9541e" lw 2 pt 7, \\
    "" skip 1 using 2:4 title "Cubewarp + Brotli" lc "#d9541e" lw 2 pt 6 dt 2
PLOT
}

# Prints the PSNR of a model's picture at each frame width and packed, and leaves the pictures in the scratch folder.
likeness() {
    local model=$1 bits
    shift
    build/bin/cubewarp-view "$model" --screenshot "$scratch/source.png" "$@"
    printf '| %s |' "$(basename "${model%.*}")"
    for bits in 16 24 32; do
        build/bin/cubewarp encode "$model" "$scratch/coded.glb" --frame-bits "$bits" >/dev/null 2>&1
        build/bin/cubewarp-view "$scratch/coded.glb" --screenshot "$scratch/$bits.png" "$@"
        printf ' %.1f |' "$(compare -metric PSNR "$scratch/source.png" "$scratch/$bits.png" null: 2>&1)"
    done
    build/bin/cubewarp pack "$model" "$scratch/coded.glb" >/dev/null 2>&1
    build/bin/cubewarp-view "$scratch/coded.glb" --screenshot "$scratch/packed.png" "$@"
    printf ' %.1f |\n' "$(compare -metric PSNR "$scratch/source.png" "$scratch/packed.png" null: 2>&1)"
}

pictures() {
    echo "| Model | 16 bits | 24 bits | 32 bits | pack |"
    echo "| --- | --- | --- | --- | --- |"
    likeness "$corpus/tangents/Suzanne/Suzanne.gltf"
    likeness "$corpus/tangents/NormalTangentMirrorTest.glb"
    likeness "$corpus/tangents/WaterBottle/WaterBottle.gltf"
    likeness "$corpus/animation/Lumberjack.glb" --time 0.5
    likeness "$corpus/animation/KayKitKnight.glb" --time 0.5
    build/bin/cubewarp-view samples/Models/FrameWidths/glTF-Cubewarp/FrameWidths.gltf --orbit 0,12 --zoom 1.15 --size 960x330 \
        --screenshot docs/images/frame-widths.png
    build/bin/cubewarp pack samples/Models/SkinnedWalk/glTF-Binary/SkinnedWalk.glb "$scratch/small.glb" >/dev/null
    build/bin/cubewarp-view "$scratch/small.glb" --compare samples/Models/SkinnedWalk/glTF-Binary/SkinnedWalk.glb \
        --time 0.3 --orbit 50,10 --zoom 1.1 --size 960x640 --overlay --screenshot docs/images/viewer.png
}

if [[ ! -d $corpus/animation ]]; then
    echo "$corpus is not a corpus: give a folder that is laid out as docs/corpus.md says" >&2
    exit 1
fi
case ${1:-} in
    whole | sizes | size_plot | encode_time | pictures) "$1" ;;
    flipbook_rates | flipbook_files | flipbook_times) tests/bench/flipbook_results.sh "$1" ;;
    *)
        echo "no results are called '${1:-}'; ./dev help lists them" >&2
        exit 2
        ;;
esac
