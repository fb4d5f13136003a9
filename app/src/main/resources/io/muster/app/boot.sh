# shellcheck shell=sh
# Makes this machine or pod a node of a Muster cluster, and keeps it one. BootScript puts these variables in front:
: "${cloud:?}" "${launch:?}" "${controllers:?}" "${port:?}" "${authority:?}" "${metadata:?}" "${patience:?}" "${shutdown:?}"
# It puts machine.sh there too.
: "${home:?}" "${work:?}" "${installation:?}"

log=$work/log
instance=
controller=${controllers%% *}

# call PAGE [OPTION...] prints the HTTP status. Only a server that the cluster's authority has certified is believed.
call() {
  page=$1
  shift
  transfer --cacert "$work/authority.crt" --connect-to "controller.muster:443:$controller:$((port + 4))" \
    -H "Muster-Launch: $launch" -H "Muster-Instance: $instance" -H "Muster-Architecture: $(uname -m)" \
    -w '%{http_code}' -o "$work/$page.reply" "$@" "https://controller.muster/$page"
}

# Calls each of the controller's addresses until one answers, and sets status.
insist() {
  end=$(($(date +%s) + patience))
  until [ "$(date +%s)" -gt "$end" ]; do
    for controller in $controllers; do
      status=$(call "$@") && [ "$status" != 503 ] && return
    done
    sleep 2
  done
  return 1
}

unreachable() { die "Cannot reach the controller on port $1. Check hosts.listen, hosts.address and the firewall."; }

fetch() {
  say "Fetching Muster from $controllers"
  for left in 3 2 1 0; do
    insist digest || unreachable $((port + 4))
    expected=$(cat "$work/digest.reply")
    [ "$status" = 200 ] || die "$expected"
    transfer --fail --globoff -o "$work/bundle" "http://$controller:$((port + 5))/$expected" && break
    [ $left != 0 ] || unreachable $((port + 5))
  done
  found=$(sha256sum <"$work/bundle" | cut -c1-64)
  [ "$found" = "$expected" ] ||
    die "Muster's digest is $found, not $expected, so nothing of it was run. Restart the controller to pack it again."
  unpack
}

boot() {
  require_tools
  [ -d "$installation" ] || fetch
  muster boot "$home" "$cloud" "$launch" "$instance" "$metadata" "$controllers" "$port" "${MUSTER_PORT:-$port}" "$patience"
}

# The controller keeps the log of a boot that hangs, too.
share_log() {
  shared=
  while sleep 3; do
    size=$(wc -c <"$log")
    [ "$size" = "$shared" ] || for controller in $controllers; do
      [ "$(tail -c 60000 "$log" | call log --data-binary @- 2>/dev/null)" != 200 ] || { shared=$size && break; }
    done
  done
}

leave() {
  [ "$cloud" = kubernetes ] || sh -c "$shutdown"
  exit "$1"
}

fail() {
  cause=$(sed -n 's/^muster: error: //p' "$log" | tail -n 1)
  { printf '%.500s\n' "${cause:-$(tail -n 1 "$log")}" && tail -c 60000 "$log"; } >"$work/report"
  tail -n 50 "$log" >&2
  patience=$((patience < 120 ? patience : 120))
  insist failure --data-binary "@$work/report"
  leave 1
}

printf '%s\n' "$authority" >"$work/authority.crt"
say "Booting for launch ${launch%.*}" >"$log"
command -v curl >/dev/null || { (die "This image has no curl. Use one that has.") >&2 || leave 1; }
instance=$(identify 2>>"$log") || { (die "Cannot learn this machine's id from $metadata.") >>"$log" || fail; }
[ "$cloud" != kubernetes ] || trap 'echo "${MUSTER_GRACE:-30}" >"$work/evicted"' TERM

share_log &
sharer=$!
(boot) >>"$log" 2>&1 </dev/null
booted=$?
kill $sharer
[ $booted = 0 ] || fail
cat "$log"

# The agent says when it is time to go. Until then it is started again whenever it has died.
failures=0
until [ -e "$work/leave" ]; do
  if { read -r agent <"$home/run/agent.pid" && kill -0 "$agent"; } 2>/dev/null || muster up --detach --home "$home"; then
    failures=0
  else
    failures=$((failures + 1))
    [ $((failures * 2)) -le "$patience" ] || leave 1
  fi
  # A signal ends a wait, but not a sleep.
  sleep 2 &
  wait $!
done
cat "$work/leave"
rm "$work/leave"
# An agent that is asked to stop sends the last lines of its logs, which say why the machine goes.
if { read -r agent <"$home/run/agent.pid" && kill "$agent"; } 2>/dev/null; then
  for _ in 1 2 3 4 5; do grep -qs '^State:.[^ZX]' "/proc/$agent/status" && sleep 1; done
fi
leave 0
