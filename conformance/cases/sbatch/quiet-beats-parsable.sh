# --quiet leaves out the id even with --parsable.
status sbatch --hold --quiet --parsable --no-kill --wrap true
squeue -h -o %T
