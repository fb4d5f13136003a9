#!/bin/sh
# Computes pi with an array of jobs, for which the cluster starts nodes. Run it, and watch squeue and sinfo.
set -eu
parts=${1:-8}
results=$(mktemp -d "$(cd "$(dirname "$0")" && pwd)/pi.XXXX")
cd "$results"

array=$(sbatch --parsable --job-name=pi --array="1-$parts" --output=part-%a.out \
  --wrap "sh ../pi.sh \$SLURM_ARRAY_TASK_ID $parts >sum-\$SLURM_ARRAY_TASK_ID")
echo "Submitted job array $array, in $parts parts. Waiting for it."
sbatch --quiet --wait --job-name=pi-sum --dependency="afterok:$array" --kill-on-invalid-dep=yes --output=pi.txt \
  --wrap "awk '{ pi += \$1 } END { printf \"pi is about %.10f\\n\", pi }' sum-*" >/dev/null
cat pi.txt
