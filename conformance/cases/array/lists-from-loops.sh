# A list that a loop has built may end in a comma, and a template may leave the throttle or the list empty.
for indices in 1,2,5, 1-3% ''; do
  squeue -h -j "$(submit --hold --array="$indices" --wrap true)" -o %i
done
