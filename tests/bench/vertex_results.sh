#!/usr/bin/env bash
# Makes the tables of docs/vertex-animation.md. Run it from the root: vertex_results.sh rates|files|timings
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

rates() {
    local model static tolerance row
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

files() {
    local model tolerance bits row
    for model in "$corpus"/{CesiumManFlipbook,GolfFlagPositions,GolfFlag}.glb; do
        gltfpack -cc -i "$model" -o "$scratch/peer.glb" 2>/dev/null
        row="| $(basename "$model" .glb) | $(kilobytes "$model") | $(kilobytes "$scratch/peer.glb")"
        for bits in 10 7; do
            gltfpack -cc -vp "$bits" -i "$model" -o "$scratch/peer.glb" 2>/dev/null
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

timings() {
    local method tolerance
    build/bin/cubewarp-samples --cloth 100 400 "$scratch/cloth.glb"
    for method in fit-skin encode; do
        for tolerance in 1% 0.1%; do
            echo "| $method | $tolerance" \
                "| $(timed "$method" "$scratch/cloth.glb" "$scratch/out.glb" --vertex-error "$tolerance")" \
                "| $(timed decode "$scratch/out.glb" "$scratch/plain.glb" | cut -d' ' -f1) |"
        done
    done
}

case ${1:-} in
    rates | files | timings) "$1" ;;
    *)
        echo "usage: $0 rates|files|timings" >&2
        exit 2
        ;;
esac
