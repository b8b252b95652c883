#!/usr/bin/env bash
# Fails on an include that points upwards. A file may include its own layer, and those that are listed before it.
set -euo pipefail
cd "${1:-$(dirname "$0")/../..}"

# The viewer comes before the encoder, because it must not need it. Kinds of data are one layer in name only: each
# folder in encoder/kinds may include the files directly in it, and no other kind.
layers=(
    decoder/{codec,math,gltf,scene,mirror,pairing,runtime,draco,loader,web}
    encoder/{support,codec} broadcast/{protocol,client} viewer
    encoder/{rewrite,measure,budget,kinds,report,files,pipeline,validate,skin,motion}
    broadcast/server cli encoder/web samples tests
)

git grep --untracked -nE '^#include "' -- '*.cpp' '*.hpp' | awk -F: -v list="${layers[*]}" '
    BEGIN { count = split(list, layers, " ") }
    function rank(path,   i) {
        for (i = 1; i <= count; ++i) if (index(path, layers[i] "/") == 1) return i
        return 0
    }
    function kind(path,   parts) { return path ~ /^encoder\/kinds\/.*\// && split(path, parts, "/") ? parts[3] : "" }
    function fail(why) { print $1 ":" $2 ": " why; failed = 1 }
    {
        split($3, quoted, "\"")
        included = quoted[2]
        if (!rank($1) || !rank(included)) fail("this file or " included " is in no layer; see tests/lint/layers.sh")
        else if (rank(included) > rank($1)) fail(included " is in a higher layer")
        else if ($1 ~ /^encoder\/kinds\// && kind(included) != "" && kind(included) != kind($1)) fail(included " belongs to another kind")
    }
    END { exit failed }'
