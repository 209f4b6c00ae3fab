#!/bin/bash
# Runs a study as a Slurm array job, one shard per task, into one folder that all nodes can reach:
#
#     sbatch --array=1-16 --cpus-per-task=4 array.sbatch study.yaml -o results/study
#
# The arguments are those of `gossipgrid run`. The task that ends last draws the report.
# Submitting it again finishes what is missing.
#SBATCH --job-name=gossipgrid
#SBATCH --array=1-4
set -euo pipefail

# The tasks are numbered anew from 0, so any evenly spaced --array works.
step=${SLURM_ARRAY_TASK_STEP:-1}
if (((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN) / step + 1 != SLURM_ARRAY_TASK_COUNT)); then
    echo "array.sbatch: give --array one range, such as 1-16" >&2
    exit 2
fi
shard=$(((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) / step))
exec gossipgrid run "$@" --shard "$shard/$SLURM_ARRAY_TASK_COUNT" -j "${SLURM_CPUS_PER_TASK:-1}"
