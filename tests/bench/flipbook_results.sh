#!/usr/bin/env bash
# The tables about flipbooks, for results.sh, which names the function to run.
set -euo pipefail
corpus=${CUBEWARP_CORPUS:-../shared/corpus}/vertex-animation
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

brotli_size() {
    brotli -c -q 9 "$@" | wc -c
}

# The Brotli size of a .glb file's binary chunk.
binary_size() {
    tail -c +$((29 + $(od -An -tu4 -j12 -N4 "$1"))) "$1" | brotli_size
}

# Runs fit-skin or encode on a model at a tolerance, into out.glb and report.json.
code() {
    build/bin/cubewarp "$1" "$2" "$scratch/out.glb" --vertex-error "$3" --report "$scratch/report.json" "${@:4}" \
        >/dev/null 2>&1
}

reported() {
    jq ".flipbooks[0].$1" "$scratch/report.json"
}

# The binary size of a model that holds only its meshes' attributes and indices.
static_size() {
    build/bin/cubewarp decode "$1" "$scratch/static.gltf"
    jq -r '. as $root | [.meshes[].primitives[] | .attributes[], .indices // empty] | unique[]
        | $root.bufferViews[$root.accessors[.].bufferView] | "\(.byteOffset // 0) \(.byteLength)"' \
        "$scratch/static.gltf" | sort -nu | while read -r offset length; do
        dd if="$scratch/static.bin" iflag=skip_bytes,count_bytes skip="$offset" count="$length" status=none
    done | brotli_size
}

# Prints "bits per vertex per frame | KG error" for out.glb, given the static size.
rate() {
    printf '%.2f | %.2f%%' \
        "$(jq -n "8 * ($(binary_size "$scratch/out.glb") - $1) / $(reported vertices) / $(reported frames)")" \
        "$(reported kg_percent)"
}

flipbook_rates() {
    local model static tolerance row
    echo "| Model | Largest error | Joints | Skin rate | Skin KG | Wavelet rate | Wavelet KG |"
    echo "| --- | ---: | ---: | ---: | ---: | ---: | ---: |"
    build/bin/cubewarp-samples --cloth 50 200 "$scratch/Cloth.glb"
    for model in "$corpus"/{CesiumManFlipbook,GolfFlagPositions}.glb "$scratch/Cloth.glb"; do
        static=$(static_size "$model")
        for tolerance in 2% 1% 0.3% 0.1%; do
            code fit-skin "$model" "$tolerance"
            row="| $(basename "$model" .glb) | $tolerance | $(reported joints) | $(rate "$static")"
            code encode "$model" "$tolerance"
            echo "$row | $(rate "$static") |"
        done
    done
}

kilobytes() {
    printf '%.1f' "$(jq -n "$(brotli_size "$1") / 1000")"
}

flipbook_files() {
    local model tolerance bits row
    echo "| Model | Source | gltfpack, 14 bits | 10 bits | 7 bits | Skin 0.1% | Skin 1% | Wavelets 0.1% | Wavelets 1% |"
    echo "| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |"
    for model in "$corpus"/{CesiumManFlipbook,GolfFlagPositions,GolfFlag}.glb; do
        row="| $(basename "$model" .glb) | $(kilobytes "$model")"
        for bits in 14 10 7; do
            node node_modules/gltfpack/cli.js -cz -af 0 -vp "$bits" -i "$model" -o "$scratch/peer.glb" >/dev/null 2>&1
            row+=" | $(kilobytes "$scratch/peer.glb")"
        done
        for method in fit-skin encode; do
            for tolerance in 0.1% 1%; do
                code "$method" "$model" "$tolerance" --meshopt
                row+=" | $(kilobytes "$scratch/out.glb")"
            done
        done
        echo "$row |"
    done
}

# Prints "seconds | seconds of processor time | peak megabytes".
timed() {
    /usr/bin/time -f '%e %U %S %M' -o "$scratch/time" build/bin/cubewarp "$@" >/dev/null
    awk '{ printf "%.2f | %.2f | %d", $1, $2 + $3, $4 / 1000 }' "$scratch/time"
}

flipbook_times() {
    local method tolerance
    echo "| Command | Largest error | Seconds | Processor seconds | Peak MB | Seconds to decode |"
    echo "| --- | ---: | ---: | ---: | ---: | ---: |"
    build/bin/cubewarp-samples --cloth 100 400 "$scratch/cloth.glb"
    for method in fit-skin encode; do
        for tolerance in 1% 0.1%; do
            echo "| $method | $tolerance" \
                "| $(timed "$method" "$scratch/cloth.glb" "$scratch/out.glb" --vertex-error "$tolerance")" \
                "| $(timed decode "$scratch/out.glb" "$scratch/plain.glb" | cut -d' ' -f1) |"
        done
    done
}

"$1"
