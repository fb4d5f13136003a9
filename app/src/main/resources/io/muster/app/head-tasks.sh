#!/bin/sh
# head-tasks.sh TASK [ARGUMENT...]: what Muster does to a head's system. Each task is safe to repeat.
set -eu
homes=$(dirname "$0")/homes

# need PROGRAM DEBIAN_PACKAGE RPM_PACKAGE
need() {
  command -v "$1" >/dev/null && return
  if command -v apt-get >/dev/null; then
    apt-get -q update || true
    # A new machine's own updates often hold the lock.
    DEBIAN_FRONTEND=noninteractive apt-get -qy -o DPkg::Lock::Timeout=300 install "$2"
  else
    dnf -qy install "$3"
  fi
}

# The head's identity may launch machines and write its own orders, so only root may ask for it.
guard() {
  set -- OUTPUT -d "$1" -p tcp --dport 80 -m owner ! --uid-owner 0 -j REJECT
  need iptables iptables iptables-nft && { iptables -C "$@" 2>/dev/null || iptables -I "$@"; } && return
  echo "Warning: without iptables, every user of the head can use its rights in the cloud."
}

# Storage on /home would hide the image's own user, and its SSH key.
save_homes() {
  [ -d "$homes" ] || { rm -rf "$homes.draft" && cp -a /home "$homes.draft" && mv "$homes.draft" "$homes"; }
}

restore_homes() {
  for saved in "$homes"/*; do
    [ ! -e "$saved" ] || [ -e "/home/${saved##*/}" ] || cp -a "$saved" /home/
    keys=/home/${saved##*/}/.ssh/authorized_keys
    # Homes that an earlier head left have its keys. They are added to as their owner, who may have made a link of them.
    if [ -f "$saved/.ssh/authorized_keys" ] && [ -f "$keys" ]; then
      # shellcheck disable=SC2016 # The inner shell expands it.
      runuser -u "${saved##*/}" -- sh -c 'new=$(grep -vxFf "$0") && printf "\n%s\n" "$new" >>"$0"' "$keys" \
        <"$saved/.ssh/authorized_keys" || true
    fi
  done
}

# disk PATH DEVICE...: the device has one of these names, once it is attached. Only a blank one is formatted.
disk() {
  path=$1
  shift
  device=
  until [ -n "$device" ]; do
    for name; do
      ! lsblk "$name" >/dev/null 2>&1 || device=${device:-$name}
    done
    [ -n "$device" ] || sleep 1
  done
  # The path alone would not tell: some images have a partition of their own on /home.
  findmnt --source "$device" --mountpoint "$path" >/dev/null && return
  probed=0
  blkid -p "$device" >/dev/null || probed=$?
  [ $probed != 2 ] || mkfs.ext4 -q "$device"
  mkdir -p "$path"
  mount "$device" "$path"
  [ $probed != 2 ] || [ "$path" = /home ] || chmod 1777 "$path"
}

# A new EFS or Lustre is root's alone. What an administrator makes of it afterwards stays.
open_once() {
  opened=$(dirname "$0")/opened
  grep -sqxF "$1" "$opened" && return
  [ "$(stat -c %u:%a "$1")" != 0:755 ] || chmod 1777 "$1"
  echo "$1" >>"$opened"
}

# share ADDRESS PATH...: with the private networks and the head's own. The cloud's firewall lets only the nodes through.
share() {
  networks="10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10"
  case " $networks" in *" ${1%.*.*}.0.0/16"*) ;; *) networks="$networks ${1%.*.*}.0.0/16" ;; esac
  shift
  need exportfs nfs-kernel-server nfs-utils
  mkdir -p /etc/exports.d
  for path; do
    # After a reboot the server starts before the disks are mounted.
    mountpoint -q "$path" && once_mounted=,mountpoint || once_mounted=
    echo "$path -rw,sync,no_root_squash,no_subtree_check$once_mounted $networks"
  done >/etc/exports.d/muster.exports
  systemctl start nfs-server
  exportfs -ra
}

# A command that comes over SSH reads no profile, so there are links as well.
commands() {
  mkdir -p /etc/profile.d /usr/local/bin
  printf ". '%s'\n" "$1/env" >/etc/profile.d/muster.sh
  ln -sf "$1"/bin/* /usr/local/bin/
}

"$@"
