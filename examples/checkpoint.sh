#!/bin/bash
# Work that outlasts its time limit: warned 55 seconds before the limit, it requeues itself and goes on from its
# last checkpoint. Run it with: ./muster run examples/checkpoint.sh
#SBATCH --job-name=checkpoint
#SBATCH --time=1
#SBATCH --mem=50M
#SBATCH --signal=B:USR1@55
#SBATCH --open-mode=append

saved=checkpoint-$SLURM_JOB_ID
trap 'echo "time is nearly up"; scontrol requeue "$SLURM_JOB_ID"; exit' USR1

done_so_far=$(cat "$saved" 2>/dev/null || echo 0)
echo "attempt ${SLURM_RESTART_COUNT:-0} starts after step $done_so_far"
for ((step = done_so_far + 1; step <= 8; step++)); do
  sleep 1
  echo "$step" >"$saved"
done
rm "$saved"
echo "all 8 steps are done"
