#!/bin/bash
# Submits the sweep, and a job that adds up its results once every task has succeeded. Run it as a plain script.
set -euo pipefail

sweep=$(sbatch --parsable "$(dirname "$0")/sweep.sh")
sbatch --wait --quiet --job-name=total --dependency="afterok:$sweep" --kill-on-invalid-dep=yes \
  --output="logs/total-$sweep.out" --wrap "awk '{ sum += \$1 } END { print sum }' logs/sweep-${sweep}_*.out"
echo "The squares of 1 to 10 add up to $(<"logs/total-$sweep.out")"
