#!/bin/bash
# Makes folder.zip and backup with the release of format 1 (commit e8c8cfe), and records questions.out from PostgreSQL.
#
#     make.sh data RELEASE_FOLDER
#     make.sh answers POSTGRES_URL
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill -9 "$server"; rm -rf "$work"' EXIT

start() {
    "$coppice" start --data "$work/data" --port 0 >"$work/log" &
    server=$!
    until grep -q '^ready' "$work/log"; do kill -0 "$server"; sleep 0.2; done
    url=postgresql://coppice@127.0.0.1:$(grep -oP '127.0.0.1:\K\d+' "$work/log" | head -1)/coppice
}

stop() {
    kill "-$1" "$server"
    wait "$server" || true
    server=
}

run() { psql -Xq -v ON_ERROR_STOP=1 -o /dev/null -f "$1" "$url"; }

case $1 in
data)
    export COPPICE_REHEARSE=no
    coppice=$2/bin/coppice
    rm -f folder.zip backup
    start
    run first.sql
    run layouts.sql
    sleep 35 # Every group has a checkpoint by now.
    stop TERM
    start
    run last.sql
    "$coppice" backup backup "$url"
    stop KILL
    jar --create --no-manifest --file folder.zip -C "$work/data" .
    ;;
answers)
    cat first.sql last.sql questions.sql >"$work/all.sql"
    ${REGRESS:-../../../../../../bin/regress} --record --url "$2" "$work/all.sql"
    psql -Xq -c 'DROP ROLE f1_clerk, f1_readers' "$2"
    sed -n '/^SET TimeZone/,$p' "$work/all.out" >questions.out
    ;;
esac
