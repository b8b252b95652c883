#!/usr/bin/env bash
# window.sh PROGRAM MODEL: drives the real window on a display of its own, and checks what each action does to it.
set -euo pipefail
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; wait; rm -rf "$scratch"' EXIT

eventually() {
    local what=$1
    shift
    for _ in $(seq 300); do
        if "$@"; then return; fi
        sleep 0.1
    done
    echo "timed out: $what" >&2
    exit 1
}

picture() { cksum <"$scratch/Xvfb_screen0"; }
changed() { [[ $(picture) != "$before" ]]; }
restored() { [[ $(picture) == "$1" ]]; }
still() {
    before=$(picture)
    sleep 0.5
    ! changed
}

# Does something, and waits for a new still picture. The pointer is part of the picture, so it goes back to a corner.
act() {
    xdotool "${@:2}" sleep 0.3 mousemove 639 0
    eventually "$1" changed
    eventually "rest after: $1" still
}

Xvfb -displayfd 3 -screen 0 640x480x24 -fbdir "$scratch" -nolisten tcp -nocursor 3>"$scratch/display" 2>/dev/null &
eventually "Xvfb starts" test -s "$scratch/display"
DISPLAY=:$(<"$scratch/display")
export DISPLAY
before=$(picture)

"$1" "$2" --size 640x480 --time 0.3 &
viewer=$!
xdotool search --sync --onlyvisible --name Cubewarp windowfocus --sync mousemove 639 0
eventually "the model shows" changed
eventually "it starts paused" still

shaded=$before
act "a key changes the look" key 2
xdotool key 1
eventually "the first look comes back" restored "$shaded"
before=$shaded
act "dragging orbits" mousemove 300 240 mousedown 1 sleep 0.4 mousemove 400 240 sleep 0.4 mouseup 1
act "scrolling zooms" mousemove 300 240 click 4
act "the slider seeks" mousemove 560 452 sleep 0.3 click 1
act "a key changes clip" key Right

xdotool key space
for _ in 1 2 3; do
    eventually "it plays" changed
    before=$(picture)
done
xdotool key space
eventually "it pauses" still

xdotool key Escape
wait "$viewer"
