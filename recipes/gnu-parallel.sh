#!/bin/bash
# Judges in shards with GNU parallel, and merges them into OUT/results.json and OUT/results.csv.
#
#   gnu-parallel.sh 40 OUT submissions/ -p sum --no-expect
#
# The same command resumes a run that was killed. Options for parallel itself go in $PARALLEL:
# for machines that share this folder, PARALLEL='--sshloginfile nodes.txt --workdir .'
set -euo pipefail

if (($# < 2)); then
    echo "usage: gnu-parallel.sh SHARDS OUT [ARGUMENTS OF judge run]" >&2
    exit 2
fi
shards=$1 out=$2
shift 2

# A shard that is killed must not leave an earlier run's result to be merged.
rm -f "$out"/shard-*.json "$out"/results.{json,csv}
# The merge gives the exit code: it knows a surprise from a shard that is missing.
seq "$shards" | parallel --quote --use-cores-instead-of-threads \
    judge run --shard "{}/$shards" --jobs 1 --quiet \
    --strict --incremental --json "$out/shard-{}.json" "$@" || true
judge merge "$out"/shard-*.json --quiet --json "$out/results.json" --csv "$out/results.csv"
