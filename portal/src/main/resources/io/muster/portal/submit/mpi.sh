#!/bin/bash
#SBATCH --job-name=mpi
#SBATCH --ntasks=2
#SBATCH --time=10:00

# srun starts a process for each task, on as many nodes as that takes. Put your program after it.
srun hostname
