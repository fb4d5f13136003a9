# shellcheck shell=sh
# What the user data of nodes and of heads begin with. These variables come before it:
: "${cloud:?}" "${metadata:?}"
# Kubernetes rewrites a doubled dollar sign in a pod's command, so there is none in a node's script.

set -uf
umask 022
PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin:$PATH
metadata=${MUSTER_METADATA:-$metadata}
home=/var/lib/muster
work=$home/boot
installation=$home/installation

say() { printf '%s %s\n' "$(date -u +%T)" "$*"; }

die() {
  printf 'muster: error: %s\n' "$*"
  exit 1
}

# Hooks use it too, to fetch their scripts from S3.
export MUSTER_PROGRAM="$installation/libexec/launch $installation/runtime/bin/java"
muster() { $MUSTER_PROGRAM "$@"; }

ask_metadata() {
  path=$1
  shift
  curl -fsS --noproxy '*' --max-time 10 --retry 10 --retry-delay 2 --retry-connrefused "$@" "$metadata$path"
}

identify() {
  case $cloud in
    ec2)
      session=$(ask_metadata /latest/api/token -X PUT -H 'X-aws-ec2-metadata-token-ttl-seconds: 300') &&
        ask_metadata /latest/meta-data/instance-id -H "X-aws-ec2-metadata-token: $session"
      ;;
    azure) ask_metadata '/metadata/instance/compute/name?api-version=2021-02-01&format=text' -H 'Metadata: true' ;;
    *) printf %s "${MUSTER_INSTANCE:-$(uname -n)}" ;;
  esac
}

transfer() { curl -sS --noproxy '*' --connect-timeout 5 --speed-limit 1 --speed-time 180 "$@"; }

require_tools() {
  for program in tar sha256sum; do
    command -v $program >/dev/null || die "This image has no $program. Use one that has."
  done
}

unpack() {
  rm -rf "$work/unpacked"
  { mkdir "$work/unpacked" && tar -xf "$work/bundle" -C "$work/unpacked"; } || die "Cannot unpack Muster in $home."
  rm "$work/bundle"
  lacking=$(set +f && ldd "$work"/unpacked/libexec/muster-* "$work/unpacked/runtime/bin/java" 2>&1 | grep -m 1 'not found')
  [ -z "$lacking" ] || die "This image's C library is too old for Muster: $lacking"
  mv "$work/unpacked" "$installation"
  say "Starting Muster"
}

mkdir -p "$work" && chmod 700 "$work" || exit

# A service outlives cloud-init, has cgroups of its own to hand out, and comes back after a reboot.
if [ "$cloud" != kubernetes ] && [ -d /run/systemd/system ] && [ "${1-}" != service ]; then
  cp "$0" "$work/script"
  cat >/etc/systemd/system/muster.service <<UNIT
[Unit]
Description=Muster
Wants=network-online.target
After=network-online.target

[Service]
ExecStart=/bin/sh $work/script service
StandardOutput=journal+console
Delegate=yes
OOMPolicy=continue
TasksMax=infinity
LimitMEMLOCK=infinity
LimitNOFILE=1048576

[Install]
WantedBy=multi-user.target
UNIT
  # After each automatic update of a library, Ubuntu would restart the service, and with it end every job.
  # shellcheck disable=SC2016 # It is Perl.
  [ ! -d /etc/needrestart/conf.d ] || echo '$nrconf{override_rc}{qr(^muster)} = 0;' >/etc/needrestart/conf.d/muster.conf
  systemctl daemon-reload && systemctl enable --now --no-block muster.service && exit
fi
