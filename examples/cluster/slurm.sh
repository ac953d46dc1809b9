#!/bin/sh
# Plays a tournament as a Slurm job array, one shard to a task:
#
#   sbatch --array=1-4 slurm.sh tournament.toml --out results
#   referee standings results --out results      # when the array has ended
#
# The arguments go to `referee tournament`. If a task runs out of time or its node fails, submit
# the same line again, or that task alone with --array=3: a shard resumes where it stopped.
# The --out folder remembers how many shards there are. To set the number yourself:
#
#   REFEREE_SHARDS=4 sbatch --array=3 slurm.sh tournament.toml --out results
#
#SBATCH --job-name=referee
#SBATCH --cpus-per-task=1
#SBATCH --time=01:00:00

refuse() {
    echo "slurm.sh: $*" >&2
    exit 2
}

task=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}
first=${SLURM_ARRAY_TASK_MIN:-1}
last=$SLURM_ARRAY_TASK_MAX
tasks=${SLURM_ARRAY_TASK_COUNT:-$last}
[ "$first" -ge 1 ] || refuse "shards are numbered from 1: submit --array=1-N"

out='' previous=''
for word in "$@"; do
    [ "$previous" != --out ] || out=$word
    case $word in --out=*) out=${word#--out=} ;; esac
    previous=$word
done

# Only an array with every task from 1 up can say how many shards there are.
shards=0
[ "$tasks" -ne "$last" ] || shards=$last
# Each shard that has started has left a file such as shards/3-of-4.lock.
for lock in "$out"/shards/*-of-*.lock; do
    count=${lock##*-of-} && count=${count%.lock}
    if [ -n "$out" ] && [ -e "$lock" ] && [ "$count" -gt "$shards" ]; then shards=$count; fi
done
shards=${REFEREE_SHARDS:-$shards}
[ "$shards" -ge "$last" ] ||
    refuse "cannot tell how many shards task $task is one of: submit all of them with" \
        "--array=1-N, or set REFEREE_SHARDS=N, where N is at least $last"

echo "slurm.sh: playing shard $task/$shards" >&2
exec referee tournament "$@" --shard "$task/$shards" --concurrency "${SLURM_CPUS_PER_TASK:-1}"
