# Waiting tasks are shown with a step only when there are more than five, spread over more than ten.
for indices in 1-9:2 1-11:2 1-13:2 0-40:10 0-50:10 1-100:3%4; do
  squeue -h -j "$(submit --hold --array="$indices" --wrap true)" -o %K
done
