#!/bin/bash
#SBATCH --job-name=gpu
#SBATCH --gpus=1
#SBATCH --time=10:00

# The job sees only its own GPUs. Choose a partition that has some, and put your program on the last line.
echo "Using GPU $CUDA_VISIBLE_DEVICES on $SLURMD_NODENAME"
