#!/usr/bin/env bash
# Deploys the stack to moto and runs test/moto against it. Build first. Arguments go to Jest.
set -euo pipefail
cd "$(dirname "$0")/.."

# test/moto/server.py patches moto's insides, so its version is exact.
packages=(moto=5.1.22 antlr-python-runtime=4.13.2 jsonpath-ng flask flask-cors nodejs=24)
tools=$PWD/.cache/moto
stamp=$tools/.tenure-packages

cannot() {
  echo "The moto run did not take place: $1" >&2
  exit 1
}

[ -d dist/functions ] || cannot 'nothing is built. Run npm run build.'
if [ "$(cat "$stamp" 2>/dev/null)" != "${packages[*]}" ]; then
  command -v micromamba >/dev/null || cannot 'it installs moto and Node 24 with micromamba, which is not on the PATH.'
  echo 'Installing moto and Node 24 in .cache/moto…' >&2
  rm -rf "$tools"
  micromamba create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge "${packages[@]}" ||
    cannot "micromamba could not install ${packages[*]} from conda-forge."
  echo "${packages[*]}" >"$stamp"
fi

TENURE_MOTO_BIN=$tools/bin exec node --experimental-vm-modules --no-warnings \
  node_modules/jest/bin/jest.js --config test/moto/jest.config.js "$@"
