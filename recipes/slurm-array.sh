#!/bin/bash
# One shard per task of a Slurm job array. OUT must be on a file system that all nodes share.
#
#   sbatch --array=1-40 slurm-array.sh 40 OUT submissions/ -p sum --no-expect
#   judge merge OUT/shard-*.json --csv results.csv
#
# To resume tasks that were killed, submit the same line with only their numbers: --array=7,12.
# That is why the number of shards is an argument, rather than the size of the array.
#
#SBATCH --job-name=judge
#SBATCH --cpus-per-task=1
#SBATCH --hint=nomultithread
# A build may use 4 GiB, and an ICPC solution and its interactor 2 GiB each.
#SBATCH --mem-per-cpu=5G
#SBATCH --time=4:00:00
#SBATCH --requeue
set -euo pipefail

if (($# < 2)); then
    echo "usage: sbatch --array=1-SHARDS slurm-array.sh SHARDS OUT [ARGUMENTS OF judge run]" >&2
    exit 2
fi
shards=$1 out=$2 shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array}
shift 2

# A task that is killed must not leave an earlier run's result to be merged.
rm -f "$out/shard-$shard.json"
# The cache follows the shard to whichever node resumes it, and no two nodes contend for it.
export JUDGE_CACHE_DIR=$out/cache-$shard
exec judge run --shard "$shard/$shards" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --strict --incremental --json "$out/shard-$shard.json" "$@"
