# A job that is requeued and held says so, and suspending twice is no error.
id=$(submit --wrap 'touch started; sleep 300')
await test -e started
for command in suspend suspend resume requeuehold; do status scontrol "$command" "$id"; done
await_state "$id" PENDING
squeue -h -o %R
scontrol show job "$id" | fields Reason Restarts
