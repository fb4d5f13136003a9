# Overcommitted tasks are dealt evenly to the nodes, which each give one CPU.
await_end "$(submit -N2 -n9 -O -o out --wrap 'echo "$SLURM_JOB_CPUS_PER_NODE $SLURM_TASKS_PER_NODE"')"
cat out
