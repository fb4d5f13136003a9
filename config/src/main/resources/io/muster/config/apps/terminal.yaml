title: Terminal
description: A shell on a node, which goes on when you close the tab.
defaults: {time: 2h, cpus: 1}
script: |
  #SBATCH --output=/dev/null
  exec "$MUSTER_HOME/libexec/muster-shepherd" --terminal "$MUSTER_SOCKET"
