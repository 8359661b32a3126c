#!/usr/bin/env bash
# Sourced by the checks that run services: a scratch directory, a batch, and its result from a lone run.

project=$PWD
scratch=$(mktemp -d)
chmod 755 "$scratch"
services=()
export XDG_CACHE_HOME=$scratch/cache XDG_CONFIG_HOME=$scratch/config PATH=$PATH:/usr/games:/usr/sbin

stop_services() {
  if [[ ${#services[@]} -gt 0 ]]; then
    kill "${services[@]}" 2>/dev/null || true
    wait "${services[@]}" 2>/dev/null || true
  fi
  rm -rf "$scratch"
}
trap stop_services EXIT

# Runs a command in the background until the check ends.
service() {
  "$@" >>"$scratch/services.log" 2>&1 &
  services+=($!)
}

wait_until() {
  local tries
  for ((tries = 0; tries < 3000; tries++)); do
    "$@" 2>/dev/null && return
    sleep 0.1
  done
  echo "gave up waiting for: $*" >&2
  tail -n 20 "$scratch"/*.log >&2
  return 1
}

free_port() {
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

"$project/scripts/install-packages" python3 procps stockfish
cd "$scratch" || exit
for first in e4 d4 c4 Nf3; do
  for reply in e6 d5 Nf6; do
    echo "$first $reply g3"
  done
done >"my lines.txt"
"$LINE_SHARPNESS" batch "my lines.txt" -d 8 --no-cache -o lone.csv
