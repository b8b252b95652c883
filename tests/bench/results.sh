#!/usr/bin/env bash
# Each function makes a table or a picture of the manual. `./dev results NAME` runs one.
set -euo pipefail
corpus=${CUBEWARP_CORPUS:-../shared/corpus}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

kilobytes() {
    echo $((($(brotli -c -q 9 "$1" | wc -c) + 500) / 1000))
}

# Prints "kilobytes after Brotli | pose error" for a source and a result.
cells() {
    build/bin/cubewarp compare "$1" "$2" --report "$scratch/report.json" >/dev/null 2>&1
    printf '%d | %.2g' "$(kilobytes "$2")" "$(jq .pose.largest_distance "$scratch/report.json")"
}

whole_files() {
    local model
    for model in "$corpus"/animation/*.glb; do
        build/bin/cubewarp encode "$model" "$scratch/plain.glb" --layout stream --frame-error 1 >/dev/null 2>&1
        gltfpack -cc -kn -i "$model" -o "$scratch/peer.glb" 2>/dev/null
        build/bin/cubewarp encode "$model" "$scratch/ours.glb" --meshopt --layout stream --frame-error 1 >/dev/null 2>&1
        gltfpack -cc -kn -ar 16 -i "$model" -o "$scratch/fine.glb" 2>/dev/null
        build/bin/cubewarp encode "$scratch/fine.glb" "$scratch/both.glb" --layout stream --frame-error 1 >/dev/null 2>&1
        echo "| $(basename "$model" .glb) | $(kilobytes "$model") | $(kilobytes "$scratch/plain.glb")" \
            "| $(cells "$model" "$scratch/ours.glb") | $(cells "$model" "$scratch/peer.glb")" \
            "| $(cells "$model" "$scratch/both.glb") |"
    done
}

size_plot() {
    build/bin/cubewarp-bench --table sizes | tee "$scratch/sizes.tsv"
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

# Prints the PSNR of a model's picture at each frame width, and leaves the pictures in the scratch folder.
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
    echo
}

pictures() {
    likeness "$corpus/tangents/NormalTangentMirrorTest.glb"
    likeness "$corpus/tangents/WaterBottle/WaterBottle.gltf"
    likeness "$corpus/animation/Lumberjack.glb" --time 0.5
    likeness "$corpus/animation/KayKitKnight.glb" --time 0.5
    build/bin/cubewarp-view samples/Models/FrameWidths/glTF-Cubewarp/FrameWidths.gltf --orbit 0,12 --zoom 1.15 --size 960x330 \
        --screenshot docs/images/frame-widths.png
    build/bin/cubewarp encode samples/Models/SkinnedWalk/glTF-Binary/SkinnedWalk.glb "$scratch/small.glb" >/dev/null
    build/bin/cubewarp-view "$scratch/small.glb" --compare samples/Models/SkinnedWalk/glTF-Binary/SkinnedWalk.glb \
        --time 0.3 --orbit 50,10 --zoom 1.1 --size 960x640 --overlay --screenshot docs/images/viewer.png
}

"${1:?name a function of this script}"
