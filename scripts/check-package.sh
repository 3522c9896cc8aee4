#!/usr/bin/env bash
# Installs the last commit in two empty folders, from `npm pack` and from a git address, and uses it there.
set -euo pipefail
cd "$(dirname "$0")/.."

checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_STATE_HOME=$work/state AWS_EC2_METADATA_DISABLED=true CDK_DISABLE_CLI_TELEMETRY=true
export npm_config_prefer_offline=true npm_config_audit=false npm_config_fund=false npm_config_loglevel=warn

# A copy, so that packing cannot replace the dist/ that something else is using.
mkdir "$work/source"
git archive HEAD | tar -x -C "$work/source"
git -C "$work/source" init --quiet
git -C "$work/source" add --all
git -C "$work/source" -c user.name=check -c user.email=check@example.com commit --quiet --message 'The package'
ln -s "$checkout/node_modules" "$work/source/node_modules"

fail() {
  echo "$1" >&2
  return 1
}

install_in() {
  mkdir "$work/$1"
  cd "$work/$1"
  echo '{ "private": true }' >package.json
  npm install "$2" >install.log 2>&1 || fail "$(cat install.log)"
  if grep EBADENGINE install.log; then fail 'A package wants another Node.'; fi
  if find node_modules -name '*.node' -o -name aws-local-stepfunctions -o -name aws-cdk-lib | grep .; then
    fail 'Someone who wants only the client would get these too.'
  fi
  node --input-type=module --eval "import 'tenure/client'; import 'tenure/client/iam';"
  node_modules/.bin/tenure demo --once >demo.log 2>&1 || fail "$(cat demo.log)"
  test -s node_modules/tenure/dist/web/assets/console.js
  local packages
  packages=$(npm ls --all --parseable | tail -n +2 | wc -l)
  echo "Installed from $1, $(du -sm node_modules | cut -f 1) MB in $packages packages, and the demo ran."
}

# Starts a server, waits for its first line, and stops it.
starts() {
  rm -f "$1.log"
  node_modules/.bin/tenure "$@" --json >"$1.log" 2>&1 &
  local server=$!
  while [ ! -s "$1.log" ] && kill -0 "$server" 2>/dev/null; do sleep 0.2; done
  kill "$server" 2>/dev/null || true
  wait "$server"
}

from_tarball() {
  cd "$work/source"
  install_in tarball "$work/$(npm pack --loglevel=error --pack-destination "$work" | tail -n 1)"
  starts sim --tls || fail "$(cat sim.log)"
  echo 'endpoints: { vra8: { platform: vra8, url: "http://127.0.0.1:1", credentials: { env: UNUSED } } }' >tenure.yaml
  if starts local --port 0 || ! grep --quiet 'npm install level' local.log; then
    fail 'Without LevelDB, tenure local should say how to get it.'
  fi

  # What the docs tell people to add, at the versions that the tests use.
  local peers
  peers=$(node --print "const { peerDependencies, devDependencies } = require('tenure/package.json');
    Object.keys(peerDependencies).map((name) => name + '@' + devDependencies[name]).join(' ')")
  npm install --loglevel=error $peers >/dev/null
  starts local --port 0 || fail "$(cat local.log)"
  cp "$checkout/test/package/consumer.mts" .
  "$checkout/node_modules/.bin/tsc" --strict --skipLibCheck --module nodenext --target es2023 \
    --typeRoots "$checkout/node_modules/@types" --types node consumer.mts
  node consumer.mjs
  echo 'With its peers, tenure local starts, and the construct and the client import with their types.'
}

from_tarball &
tarball=$!
install_in git "git+file://$work/source" &
git=$!
status=0
wait "$tarball" || status=1
wait "$git" || status=1
[ "$status" = 0 ] || exit 1

# So what held for the one holds for the other.
diff --recursive --brief --exclude node_modules --exclude functions "$work"/{tarball,git}/node_modules/tenure
diff <(ls "$work"/tarball/node_modules/tenure/dist/functions) <(ls "$work"/git/node_modules/tenure/dist/functions)
echo "Both hold the same package. It took $SECONDS s."
