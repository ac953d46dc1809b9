#!/bin/sh
# Plays a tournament in four shards with GNU parallel. The arguments go to `referee tournament`:
#
#   ./parallel.sh tournament.toml --out results
#   referee standings results --out results

parallel --quote referee tournament "$@" --concurrency 1 --shard '{}/4' ::: 1 2 3 4
