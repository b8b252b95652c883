#!/usr/bin/env bash
# multicast.sh COMMAND...: runs it in a network namespace of its own, where CUBEWARP_TEST_GROUP is routed on lo.
set -euo pipefail
if ! unshare -rn true 2>/dev/null; then
    echo "skipped: this machine does not permit a network namespace, and multicast must not leave one"
    exit 77
fi
export CUBEWARP_TEST_GROUP=239.255.74.1 PATH=$PATH:/usr/sbin
exec unshare -rn sh -ec 'ip link set lo up; ip route add 239.255.74.1/32 dev lo; exec "$@"' sh "$@"
