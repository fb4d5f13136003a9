# RESUME complains about nodes that are in service, and resumes the others all the same.
for nodes in ALL 'cpu[1-3]'; do
  scontrol update NodeName=cpu2 State=DRAIN Reason=disk
  status scontrol update NodeName="$nodes" State=RESUME
  sinfo -h -t drain -o %N | grep -c cpu
  await bash -c '[[ $(sinfo -h -o %t) == idle ]]'
done
