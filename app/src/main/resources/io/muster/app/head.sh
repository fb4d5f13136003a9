# shellcheck shell=sh
# Makes this machine the head of a Muster cluster. HeadScript puts machine.sh in front, the functions download and upload,
# which use signed links to the cluster's depot, and these variables:
: "${cloud:?}" "${depot:?}" "${digest:?}" "${metadata:?}" "${home:?}" "${work:?}" "${installation:?}"

log=$work/log

fetch() {
  require_tools
  say "Fetching Muster"
  download --fail --retry 20 --retry-delay 5 --retry-connrefused -o "$work/bundle" ||
    die "Cannot fetch Muster from the cluster's depot. The head needs a way out to the cloud's object store."
  found=$(sha256sum <"$work/bundle" | cut -c1-64)
  [ "$found" = "$digest" ] || die "Muster's digest is $found, not $digest, so nothing of it was run."
  unpack
}

serve() {
  command -v curl >/dev/null || die "This image has no curl. Use one that has."
  instance=$(identify) || die "Cannot learn this machine's id from $metadata."
  [ -d "$installation" ] || fetch
  muster serve-head "$home" "$cloud" "$depot" "$instance" "$metadata" "${MUSTER_PORT:-0}"
}

# It is not meant to end. Whoever starts the cluster reads the log of a head that has never answered.
while :; do
  say "Booting the head" >"$log"
  (serve) >>"$log" 2>&1 </dev/null
  tail -n 50 "$log" | tee "$work/report" >&2
  upload --fail --retry 3 -o /dev/null -T "$work/report"
  sleep 10
done
