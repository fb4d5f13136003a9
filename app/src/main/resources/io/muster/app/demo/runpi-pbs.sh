#!/bin/sh
# Computes pi with an array of jobs, for which the cluster starts nodes. Run it, and watch qstat -a and pbsnodes -a.
set -eu
parts=${1:-8}
results=$(mktemp -d "$(cd "$(dirname "$0")" && pwd)/pi.XXXX")
cd "$results"

array=$(qsub -N pi -J "1-$parts" -j oe <<JOB
cd "\$PBS_O_WORKDIR" && sh ../pi.sh \$PBS_ARRAY_INDEX $parts >sum-\$PBS_ARRAY_INDEX
JOB
)
echo "Submitted job array $array, in $parts parts. Waiting for it."
qsub -N pi-sum -W depend="afterok:$array" -W block=true -j oe >/dev/null <<'JOB'
cd "$PBS_O_WORKDIR" && awk '{ pi += $1 } END { printf "pi is about %.10f\n", pi }' sum-* >pi.txt
JOB
cat pi.txt
