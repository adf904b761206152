#!/usr/bin/env bash
# Runs three coordinators and three datanodes on this machine, with three replicas, until Ctrl-C.
#
#     examples/cluster.sh [DATA_FOLDER [FIRST_CLIENT_PORT [FIRST_NODE_PORT]]]
set -euo pipefail

coppice=$(dirname "$(readlink -f "$0")")/../bin/coppice
data=${1:-coppice-cluster}
client_port=${2:-5455}
node_port=${3:-7100}
export COPPICE_JAVA_OPTS=${COPPICE_JAVA_OPTS:--Xmx1g}

# Each node takes two ports: its own, and the next for replication.
address() {
  echo "127.0.0.1:$((node_port + 2 * $1))"
}
peers=$(address 0),$(address 1),$(address 2)

declare -a names pids
run() {
  "$coppice" "${@:2}" --data "$data/$1" >"$data/$1.log" 2>&1 &
  names+=("$1")
  pids+=($!)
}

stop() {
  kill "${pids[@]}" 2>/dev/null || true
  wait
}

"$coppice" --version
mkdir -p "$data"
trap stop EXIT
for i in 0 1 2; do
  run "coordinator-$((i + 1))" coordinator --node "$(address $i)" --peers "$peers" --replicas 3 --port $((client_port + i))
  run "datanode-$((i + 1))" datanode --node "$(address $((i + 3)))" --join "$peers"
done

for i in "${!names[@]}"; do
  until grep -qs '^ready' "$data/${names[i]}.log"; do
    for j in "${!names[@]}"; do
      kill -0 "${pids[j]}" 2>/dev/null || { cat "$data/${names[j]}.log" >&2; exit 1; }
    done
    sleep 0.2
  done
  echo "${names[i]} runs as process ${pids[i]}"
done
echo "ready on ports $client_port to $((client_port + 2)). Kill any one process, and the others carry on."
wait
