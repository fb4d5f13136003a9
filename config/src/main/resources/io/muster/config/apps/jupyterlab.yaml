title: JupyterLab
description: Notebooks, consoles and an editor, with the CPUs and GPUs that you choose.
missing: >-
  JupyterLab is not installed where the job looked for it. Install it, with "pip install jupyterlab" or
  "conda install jupyterlab", and give that environment's folder in the form.
defaults: {time: 2h, cpus: 1, memory: 2G}
fields:
  - name: environment
    label: Python environment
    help: The folder of a virtual or conda environment that has JupyterLab. If empty, your login's PATH is searched.
  - name: folder
    label: Folder
    help: The top of JupyterLab's file browser. If empty, your home.
script: |
  environment=${FORM_ENVIRONMENT/#\~/$HOME}
  folder=${FORM_FOLDER/#\~/$HOME}
  program=jupyter-lab
  PATH=$PATH:$HOME/.local/bin
  if [[ $environment ]]; then
    program=$(realpath -m -- "$environment")/bin/jupyter-lab
    PATH=${program%/*}:$PATH
  fi
  cd -- "${folder:-.}" || exit
  # Only the owner can reach the socket, so there is no token to leak.
  exec "$program" --no-browser --allow-root --ServerApp.sock="$MUSTER_SOCKET" --ServerApp.base_url="$MUSTER_BASE_URL" \
    --ServerApp.token= --ServerApp.password= --ServerApp.allow_remote_access=True --ServerApp.trust_xheaders=True \
    --LabApp.news_url=None --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate
