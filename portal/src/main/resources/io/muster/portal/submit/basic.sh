#!/bin/bash
# Ask for what the job needs in the fields above, or here in #SBATCH lines.

echo "Job $SLURM_JOB_ID is running on $SLURMD_NODENAME"
