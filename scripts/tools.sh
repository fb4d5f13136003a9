# shellcheck shell=bash
# Finds the tools that ./muster and ./check need, and says how to get those that are missing.

readonly JDK_VERSION=25

# Where tools from conda-forge go when there is no root to install them for everyone.
readonly OWN_TOOLS=${XDG_DATA_HOME:-${HOME:-/nonexistent}/.local/share}/muster/tools

# A tool's package in Debian and in conda-forge.
declare -rA APT_PACKAGES=(
  [cc]="gcc libc6-dev" [make]=make [mvn]=maven [flock]=util-linux [setsid]=util-linux [setpriv]=util-linux
  [shellcheck]=shellcheck [python3]=python3 [pyflakes]=pyflakes3 [ip]=iproute2
  [chromium]="chromium fonts-dejavu-core" [chromedriver]=chromium-driver
)
declare -rA CONDA_PACKAGES=(
  [cc]=c-compiler [make]=make [mvn]=maven [flock]=util-linux [setsid]=util-linux [setpriv]=util-linux
  [shellcheck]=shellcheck [python3]=python [pyflakes]=pyflakes [ip]=iproute2
)

die() {
  printf 'muster: error: %s\n' "$1" >&2
  (($# == 1)) || printf '  %s\n' "${@:2}" >&2
  exit 1
}

# Lets this shell, and what it starts, find the tools in OWN_TOOLS.
use_own_tools() { [[ ! -d $OWN_TOOLS/bin ]] || PATH=$PATH:$OWN_TOOLS/bin; }

# Debian adds a 3 to the names of Python's tools.
path_of() { command -v "$1" || command -v "${1}3"; }

have() { path_of "$1" >/dev/null; }

# The micromamba verb that adds to OWN_TOOLS.
conda_verb() { if [[ -d $OWN_TOOLS/conda-meta ]]; then echo install; else echo create; fi; }

# Stops at the first of the named tools that is missing.
require() {
  local tool
  for tool; do
    have "$tool" || die "$tool is needed, but is not installed. Install it with one of:" \
      "sudo apt-get install ${APT_PACKAGES[$tool]}" \
      "micromamba $(conda_verb) -p $OWN_TOOLS -c conda-forge ${CONDA_PACKAGES[$tool]}"
  done
}

# Prints the folder of a JDK of the right version, whichever java is the default.
find_jdk() {
  local candidate on_path
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for candidate in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/*jdk* \
    /opt/java/* "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "$OWN_TOOLS/lib/jvm"; do
    if [[ -x $candidate/bin/javac ]] && grep -qs "^JAVA_VERSION=\"${JDK_VERSION}[.\"]" "$candidate/release"; then
      printf '%s\n' "$candidate"
      return
    fi
  done
  die "JDK $JDK_VERSION is needed, but none was found. Set JAVA_HOME to one, or install it with one of:" \
    "sudo apt-get install openjdk-$JDK_VERSION-jdk-headless" \
    "micromamba $(conda_verb) -p $OWN_TOOLS -c conda-forge openjdk=$JDK_VERSION"
}
