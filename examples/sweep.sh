#!/bin/bash
# An array of ten tasks, two at a time, each with a log of its own. Submit it with: sbatch examples/sweep.sh
#SBATCH --job-name=sweep
#SBATCH --array=1-10%2
#SBATCH --time=1
#SBATCH --mem=50M
#SBATCH --output=logs/%x-%A_%a.out

echo $((SLURM_ARRAY_TASK_ID ** 2))
