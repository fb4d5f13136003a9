# SLURM_GPUS_PER_NODE comes from its own option, not from --gres; GPUs in all and per task fix the task count.
for request in --gres=gpu:1 --gpus-per-node=t4:2 '--gpus=2 --gpus-per-task=1'; do
  await_end "$(submit -p gpu $request -o out --wrap 'echo "${SLURM_GPUS_PER_NODE-unset} ${SLURM_NTASKS-unset}"')"
  echo "$request: $(<out)"
done
verdict sbatch -p gpu --gpus=1 --cpus-per-gpu=2 --cpus-per-task=2 --wrap true
