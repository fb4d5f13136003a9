#!/bin/bash
#SBATCH --job-name=threads
#SBATCH --cpus-per-task=2
#SBATCH --time=10:00

# One process with a thread for each CPU. Put your program on the last line.
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
echo "Running with $OMP_NUM_THREADS threads"
