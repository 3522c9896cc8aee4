#!/usr/bin/env bash
# Installs Node 24, moto, cfn-lint and Terraform from conda-forge unless they are there already, and prints the folder of their programs.
set -euo pipefail
cd "$(dirname "$0")/.."

# test/moto/server.py patches moto's insides, so its version is exact.
packages=(moto=5.1.22 antlr-python-runtime=4.13.2 jsonpath-ng flask flask-cors nodejs=24 cfn-lint=1.47.1 terraform)
tools=$PWD/.cache/tools
stamp=$tools/.tenure-packages

cannot() {
  echo "Node 24, moto, cfn-lint and Terraform could not be installed: $1" >&2
  exit 1
}

if [ "$(cat "$stamp" 2>/dev/null)" != "${packages[*]}" ]; then
  command -v micromamba >/dev/null || cannot 'that takes micromamba, which is not on the PATH.'
  echo 'Installing Node 24, moto, cfn-lint and Terraform in .cache/tools…' >&2
  rm -rf "$tools"
  micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "${packages[@]}" >&2 ||
    cannot "micromamba could not get ${packages[*]} from conda-forge."
  echo "${packages[*]}" >"$stamp"
fi
echo "$tools/bin"
