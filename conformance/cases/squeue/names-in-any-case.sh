# Listing takes names and accounts in any case; scancel takes a name exactly. Accounts are kept in lower case.
name=Fit$RANDOM$RANDOM
id=$(as_user daemon sbatch --parsable -J "$name" -A Lab --wrap 'sleep 300')
await_state "$id" RUNNING
squeue -h -n "${name,,}" -o '%i %a'
squeue -h -A LAB -o %i
squeue -h --me -u daemon -o %i
scancel -n "${name,,}"
squeue -h -o %T
scancel -A LAB
await_sacct "$id"
sacct -n -X -P -a --name="${name^^}" -A LAB -o JobID,Account
