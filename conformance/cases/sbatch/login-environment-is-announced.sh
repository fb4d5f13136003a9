# SLURM_GET_USER_ENV is set unless the job takes its submitter's environment as it stands.
for option in --export=ALL --export=ALL,A=1 --export=NONE --export=A=1 --get-user-env; do
  await_end "$(submit "$option" -o out --wrap 'echo "${SLURM_GET_USER_ENV-unset}"')"
  echo "$option $(tail -1 out)"
done
