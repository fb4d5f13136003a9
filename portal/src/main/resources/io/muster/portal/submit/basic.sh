#!/bin/bash
# Ask for resources above, or here in #SBATCH lines.

echo "Job $SLURM_JOB_ID is running on $SLURMD_NODENAME"
