# A draining node with a job on part of it is no longer listed as mixed.
await_state "$(submit -N2 -w cpu1,cpu2 --wrap 'sleep 300')" RUNNING
scontrol update NodeName=cpu2 State=DRAIN Reason=disk
for state in mix draining; do sinfo -h -p batch -t "$state" -o "$state %N"; done
sinfo -h -p gpu -o %q
