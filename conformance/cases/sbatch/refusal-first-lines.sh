# Some refusals start with a line that names what is at fault.
for request in '-p batch,nowhere' '-p nowhere,never' --mem=9G --mem-per-cpu=9G --mincpus=5 --ntasks-per-node=5 \
  --tmp=1T '-N2 -n3 --ntasks-per-node=1' --uid=no-such-user; do
  echo "$request"
  status sbatch $request --wrap true
done
