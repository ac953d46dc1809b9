#!/bin/sh
# Plays a tournament as a Slurm job array, one shard to a task:
#
#   sbatch --array=1-4 slurm.sh tournament.toml --out results
#   referee standings results --out results      # when the array has ended
#
# The arguments go to `referee tournament`, and the array must start at 1. If a task runs out of
# time or its node fails, submit the same line again: each shard carries on where it stopped.
#
#SBATCH --job-name=referee
#SBATCH --cpus-per-task=1
#SBATCH --time=01:00:00

exec referee tournament "$@" \
    --shard "${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=1-N}/$SLURM_ARRAY_TASK_MAX" \
    --concurrency "${SLURM_CPUS_PER_TASK:-1}"
