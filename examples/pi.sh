#!/bin/bash
# Estimates pi from random points. Run it with: ./muster run examples/pi.sh
#SBATCH --job-name=pi
#SBATCH --time=5
#SBATCH --mem=100M

echo "Job $SLURM_JOB_ID is running on $SLURMD_NODENAME"
awk -v seed="$SLURM_JOB_ID" 'BEGIN {
  srand(seed)
  for (thrown = 1; thrown <= 3000000; thrown++) {
    inside += rand() ^ 2 + rand() ^ 2 < 1
    if (thrown % 1000000 == 0) { printf "after %d points, pi is about %.4f\n", thrown, 4 * inside / thrown; fflush() }
  }
}'
