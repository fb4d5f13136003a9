#!/bin/bash
#SBATCH --job-name=sweep
#SBATCH --array=1-10%4
#SBATCH --time=10:00
#SBATCH --output=logs/%x-%A_%a.out

# The script runs once for each index, four at a time.
echo "Working on input $SLURM_ARRAY_TASK_ID"
