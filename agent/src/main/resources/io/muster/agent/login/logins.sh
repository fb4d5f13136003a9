# shellcheck shell=sh
# logins TASK ARGUMENT...: the parts of keeping users that take several programs. Each task is safe to repeat.
# Whatever touches a home that exists runs as its owner, who may have put links anywhere in it.
set -eu
umask 022

# home HOME UID GID. Many machines share it, so it appears whole or not at all.
home() {
  mkdir -p "${1%/*}"
  new=$(mktemp -d "${1%/*}/.new.XXXXXX")
  trap 'rm -rf "$new"' EXIT
  [ ! -d /etc/skel ] || cp -a /etc/skel/. "$new"
  chmod 700 "$new"
  chown -hR "$2:$3" "$new"
  mv -T "$new" "$1" || [ -d "$1" ]
}

# keys HOME [KEY...]. The user's own lines stay.
keys() {
  umask 077
  file=$1/.ssh/authorized_keys
  shift
  [ $# -gt 0 ] || [ -e "$file" ] || return 0
  old=$(cat "$file" 2>/dev/null) || true
  new=$(
    [ -z "$old" ] || printf '%s\n' "$old" | sed '/ (from cluster.yaml)$/d'
    for key; do printf '%s (from cluster.yaml)\n' "$key"; done
  )
  [ "$new" != "$old" ] || return 0
  mkdir -p "${file%/*}"
  next=$(mktemp "$file.XXXXXX")
  printf '%s\n' "$new" >"$next"
  mv "$next" "$file"
  ! command -v restorecon >/dev/null || restorecon -R "${file%/*}" || true
}

# seed HOME [PATH...]
seed() {
  cd "$1"
  shift
  for path; do
    [ -e "./$path" ] || { mkdir -p "$(dirname "./$path")" && cp "/etc/skel/$path" "./$path"; }
  done
}

install_sssd() {
  if command -v apt-get >/dev/null; then
    if ! command -v sssd >/dev/null; then
      # A new machine's own updates often hold the lock.
      apt-get -q update || true
      DEBIAN_FRONTEND=noninteractive apt-get -qy -o DPkg::Lock::Timeout=300 install sssd-ldap libnss-sss libpam-sss
    fi
    DEBIAN_FRONTEND=noninteractive pam-auth-update --enable mkhomedir
  else
    { command -v sssd && command -v oddjobd; } >/dev/null || dnf -qy install sssd sssd-ldap authselect oddjob-mkhomedir
    authselect select sssd with-mkhomedir --force
    systemctl enable --now oddjobd
  fi
}

# The server's unit has another name on each family, and may be started by a socket.
reload_sshd() { systemctl try-reload-or-restart sshd 2>/dev/null || systemctl try-reload-or-restart ssh 2>/dev/null || true; }

start_sssd() {
  systemctl enable sssd
  systemctl restart sssd
  reload_sshd
}

stop_sssd() {
  systemctl disable --now sssd
  reload_sshd
}

"$@"
