#!/usr/bin/env bash
# Deploys the stack to moto and runs test/moto against it. Build first. Arguments go to Jest.
set -euo pipefail
cd "$(dirname "$0")/.."

cannot() {
  echo "The moto run did not take place: $1" >&2
  exit 1
}

[ -d dist/functions ] || cannot 'nothing is built. Run npm run build.'
tools=$(scripts/tools.sh) || cannot 'moto is not installed.'

TENURE_MOTO_BIN=$tools exec node --experimental-vm-modules --no-warnings \
  node_modules/jest/bin/jest.js --config test/moto/jest.config.js "$@"
