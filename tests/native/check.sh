#!/usr/bin/env bash
# Uses a build as other projects would: installed, embedded and packaged. check.sh [BUILD]
# shellcheck source=tests/native/common.sh
source "$(dirname "$0")/common.sh"

prefix=$scratch/prefix
walk=$root/samples/Models/SkinnedWalk/glTF-Binary/SkinnedWalk.glb
packed_walk=$root/samples/Models/SkinnedWalk/glTF-Cubewarp-Packed/SkinnedWalk.glb
no_gltf=(-DCMAKE_DISABLE_FIND_PACKAGE_{meshoptimizer,TinyGLTF,nlohmann_json,CLI11,glfw3,glm,OpenGL,PkgConfig}"=ON")
export CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_PATH

# Everything after this uses a prefix that has been moved.
check_install() {
    quietly cmake --install "$build" --prefix "$scratch/first"
    mv first "$prefix"
    PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name cubewarp.pc)")
    if grep -rlIF -e "$root" -e "$build" -e "$scratch/first" "$prefix"; then fail "these name where they came from"; fi

    diff <(find "$root"/{de,en}coder/include -type f -printf '%P\n' | sort) \
        <(find "$prefix/include" -type f -printf '%P\n' | sort) || fail "the installed headers are not the public ones"
    cmp "$root/LICENSE" "$prefix/share/doc/cubewarp/LICENSE"
    cmp "$root/decoder/glsl/cubewarp.glsl" "$prefix/share/cubewarp/cubewarp.glsl"
    [[ ! -e $build/bin/cubewarp-view ]] || quietly "$prefix/bin/cubewarp-view" --version
    quietly "$prefix/bin/cubewarp" encode "$walk" walk.glb
}

check_headers() {
    local header flags=(-I"$prefix/include" -Wall -Wextra -Wpedantic -Werror -fsyntax-only)
    for header in "$prefix"/include/cubewarp/*; do
        echo "#include <cubewarp/${header##*/}>" | c++ -std=c++20 "${flags[@]}" -xc++ -
    done
    for header in "$prefix"/include/cubewarp/*.h; do
        echo "#include <cubewarp/${header##*/}>" | cc -std=c99 "${flags[@]}" -xc -
    done
}

check_tinygltf_example() {
    build_project "$root/examples/tinygltf" tinygltf -DCMAKE_DISABLE_FIND_PACKAGE_{nlohmann_json,CLI11}=ON
    tinygltf/last-pose "$walk" >plain.tsv
    tinygltf/last-pose walk.glb >coded.tsv
    # 0.05 degrees moves a quaternion by 0.00044. A whole track may be negated.
    paste plain.tsv coded.tsv | awk -F '\t' '
        { same = opposite = 0; for (i = 3; i <= 6; ++i) { same += ($i - $(i + 6)) ^ 2; opposite += ($i + $(i + 6)) ^ 2 } }
        $2 != $8 || (same > 0.00045 ^ 2 && opposite > 0.00045 ^ 2) { print; wrong = 1 }
        END { exit wrong || NR == 0 }' || fail "the encoded model does not end in its source's pose"
    refuses "missing.glb: cannot be read" tinygltf/last-pose missing.glb

    refuses "TinyGLTF::TinyGLTF" cmake tinygltf -DCMAKE_DISABLE_FIND_PACKAGE_TinyGLTF=ON
    grep -q "cubewarp::tinygltf is unavailable.*TinyGLTF" log || fail "the missing package is not named"
}

# The waving hand ends above where the walking one swings, and the encoded model's hand follows the plain one's.
check_character_example() {
    build_project "$root/examples/character" character
    character/play-character "$walk" Walk Wave LeftArm LeftHand >plain-hand.tsv
    character/play-character walk.glb Walk Wave LeftArm LeftHand | paste plain-hand.tsv - | awk -F '\t' '
        ($2 - $6) ^ 2 + ($3 - $7) ^ 2 + ($4 - $8) ^ 2 > 0.005 ^ 2 { wrong = 1 }
        NR == 1 { first = $3 } { last = $3 }
        END { exit wrong || NR != 60 || last < first + 0.3 }' || fail "the character does not raise its hand"
    refuses "no node called Tail" character/play-character walk.glb Walk Wave Tail LeftHand
}

# A model with a fallback holds each view twice, as a payload and as what that decodes to.
check_c_example() {
    local model=$root/samples/Models/MeshoptFallback/glTF-Cubewarp/MeshoptFallback views=0
    local offset length mode size at
    build_project "$root/examples/c" c "${no_gltf[@]}"
    while read -r offset length mode size at; do
        c/decode-view "$model.bin" "$offset" "$length" "$mode" "$size" view.bin
        cmp -n "$size" -i "0:$at" view.bin "$model.fallback.bin"
        refuses "expected size" c/decode-view "$model.bin" "$offset" "$length" "$mode" $((size + 4)) view.bin
        refuses "view's mode" c/decode-view "$model.bin" "$offset" "$length" OTHER "$size" view.bin
        refuses "outside its buffer" c/decode-view "$model.bin" "$offset" 99999999 "$mode" "$size" view.bin
        ((++views))
    done < <(jq -r '.bufferViews[] | . as $view | .extensions.CUBEWARP_rotation_compression // empty |
        [.byteOffset // 0, .byteLength, .mode, $view.byteLength, $view.byteOffset // 0] | @tsv' "$model.gltf")
    ((views >= 2)) || fail "the sample should have rotations and frames"

    # A mesh's view is a part of what its payload decodes to: here the positions.
    local mesh=$root/extension-spec/vectors/mesh-example
    length=$(wc -c <"$mesh.payload")
    c/decode-view "$mesh.payload" 0 "$length" MESH 48 view.bin 12
    cmp -n 48 -i 0:12 view.bin "$mesh.decoded"
    refuses "expected size" c/decode-view "$mesh.payload" 0 "$length" MESH 48 view.bin 64
}

# exports_only LIBRARY HEADER
exports_only() {
    diff <(grep -oP '^\w.* \Kcubewarp_\w+(?=\()' "$prefix/include/cubewarp/$2" | sort) \
        <(nm -Dj --defined-only "$PKG_CONFIG_PATH/../$1" | sort) || fail "$1 should export $2, and nothing else"
}

check_other_libraries() {
    build_project "$here/installed" installed
    installed/encode-file "$walk" library.glb
    cmp walk.glb library.glb
    installed/contract "$root/extension-spec/vectors/"{rotations-packed-centred,mesh-example}.payload
    exports_only libcubewarp_c.so.1 codec.h

    quietly "$prefix/bin/cubewarp" decode "$packed_walk" plain.glb
    installed/decode-file <"$packed_walk" | cmp - plain.glb
    head -c 1000 "$packed_walk" | refuses "shorter than its header" installed/decode-file
    exports_only libcubewarp_decoder_c.so.1 decoder.h
    exports_only libcubewarp_encoder_c.so.1 encoder.h

    refuses "cubewarp::encoder is unavailable, because CMake found no package for meshoptimizer" \
        cmake installed -DCMAKE_DISABLE_FIND_PACKAGE_meshoptimizer=ON
}

# shellcheck disable=SC2046,SC2086 # Flags are lists of words.
check_pkg_config() {
    quietly cc $CFLAGS "$here/vectors.c" $(pkg-config --cflags --libs cubewarp) -o vectors
    ./vectors "${vectors[@]}" >installed.bits

    quietly c++ tinygltf/CMakeFiles/last-pose.dir/*.o $(pkg-config --libs cubewarp-tinygltf) -o last-pose
    ./last-pose walk.glb | cmp - coded.tsv
    quietly c++ installed/CMakeFiles/encode-file.dir/*.o $(pkg-config --libs cubewarp-encoder) -o encode-file
    ./encode-file "$walk" pkg-config.glb
    cmp walk.glb pkg-config.glb
}

# encodes COUNT WHEN: building `assets` must run that many steps.
encodes() {
    quietly cmake --build assets/out --parallel 2
    [[ $(grep -c 'Encoding encoded/' log) == "$1" ]] || { cat log >&2; fail "expected $1 encodings $2"; }
}

check_encode_function() {
    local generator changed
    for generator in Ninja "Unix Makefiles"; do
        rm -rf assets
        cp -r "$here/assets" assets
        quietly "$prefix/bin/cubewarp" decode "$walk" "assets/my walk.gltf"
        quietly cmake -S assets -B assets/out -G "$generator" -DDEGREES=0.05
        encodes 2 "at first"
        encodes 0 "when nothing has changed"
        for changed in "assets/my walk.gltf" "assets/my walk.bin" "$prefix/bin/cubewarp"; do
            touch "$changed"
            encodes 2 "after a change to $changed"
        done
        quietly cmake assets/out -DDEGREES=1
        encodes 2 "after a change of options"
        quietly "$prefix/bin/cubewarp" encode "assets/my walk.gltf" direct.glb --rotation-error 1
        cmp direct.glb assets/out/encoded/walk.glb
    done

    # A cross build must not run the package's program, which is for the other machine.
    mkdir host
    cp "$prefix/bin/cubewarp" host
    PATH=$scratch/host:$PATH build_project assets cross -DDEGREES=1 -DCMAKE_SYSTEM_NAME=Linux
    grep -qF "$scratch/host/cubewarp encode" cross/build.ninja || fail "a cross build did not use the PATH's program"
    cmp direct.glb cross/encoded/walk.glb
}

# Building the encoder again would take minutes, so this reads what the build would do.
check_add_subdirectory() {
    quietly cmake -S "$here/embedded" -B embedded
    ninja -C embedded -t commands all >log
    if grep -E 'encoder/|decoder/(gltf|loader)' log; then fail "a user of the codec builds more than the codec"; fi
    ninja -C embedded -t targets all >log
    if grep -E 'cubewarp-(view|bench|samples)|test-codec' log; then fail "the tests or the viewer are configured"; fi

    quietly cmake embedded -DWITH_TINYGLTF=ON -DWITH_ENCODE=ON
    ninja -C embedded -t commands all >log
    grep -q -- '-o last-pose .*libcubewarp_tinygltf.a' log || fail "cubewarp::tinygltf is not linked"
    ninja -C embedded -t commands walk.glb >log
    grep -q -- '-o cubewarp/bin/cubewarp ' log || fail "encoding does not build the program first"
    refuses "TinyGLTF::TinyGLTF" cmake embedded -DCMAKE_DISABLE_FIND_PACKAGE_TinyGLTF=ON
}

# The repository is made from the working tree, which need not be committed. One instruction set keeps the build short.
check_fetch_content() {
    mkdir repository
    cp -r "$root"/{CMakeLists.txt,cmake} repository
    tar -C "$root" --exclude=web -c decoder encoder | tar -C repository -x
    git -C repository init -q -b main
    git -C repository add .
    git -C repository -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm "The working tree"

    build_project "$here/embedded" fetched -DREPOSITORY="file://$scratch/repository" "${no_gltf[@]}" \
        -DCMAKE_CXX_FLAGS=-DHWY_COMPILE_ONLY_STATIC -DWITH_ENCODE=ON -DCUBEWARP_EXECUTABLE="$prefix/bin/cubewarp"
    fetched/vectors "${vectors[@]}" 2>log | cmp - installed.bits
    cmp walk.glb fetched/walk.glb
}

check_deb() {
    quietly cpack --config "$build/CPackConfig.cmake" -B deb
    dpkg-deb --extract deb/cubewarp_*.deb unpacked
    quietly env -i unpacked/usr/bin/cubewarp encode "$walk" deb.glb
    cmp walk.glb deb.glb
    [[ -e unpacked/usr/include/cubewarp/codec.h ]] || fail "the .deb has no headers"

    local depends library owner
    depends=", $(dpkg-deb --field deb/cubewarp_*.deb Depends),"
    for library in $(objdump -p unpacked/usr/bin/* | awk '$1 == "NEEDED" { print $2 }' | sort -u); do
        owner=$(dpkg-query --search "*/$(cc -print-multiarch)/$library")
        [[ $depends == *", ${owner%%:*}"[\ ,]* ]] || fail "the .deb does not depend on $owner"
    done
}

for check in install headers tinygltf_example character_example c_example other_libraries pkg_config encode_function \
    add_subdirectory fetch_content deb; do
    echo "native: ${check//_/ } (at $SECONDS s)"
    "check_$check"
done
echo "native: passed in $SECONDS s"
