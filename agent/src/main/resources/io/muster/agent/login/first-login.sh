# shellcheck shell=sh
# Written by Muster. Gives a user a key for the cluster's own machines, which share the home.
if [ "$(id -u)" -ge 1000 ] && [ -w "$HOME" ] && [ ! -e "$HOME/.ssh/id_ed25519" ]; then
  (
    umask 077
    mkdir -p "$HOME/.ssh" && cd "$HOME/.ssh" && ssh-keygen -q -t ed25519 -N '' -f id_ed25519 </dev/null &&
      cat id_ed25519.pub >>authorized_keys
  )
fi
