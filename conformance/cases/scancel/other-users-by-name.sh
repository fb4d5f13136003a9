# Naming another user is refused for each of their jobs.
as_user daemon sbatch -Q --hold --wrap true
status as_user bin scancel -u daemon
squeue -h -o %T
