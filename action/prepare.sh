#!/usr/bin/env bash
# Outputs `work`, a fresh folder outside the checkout, and `cache` and `key`, for the cluster's programs.
set -euo pipefail
package="$(dirname "${BASH_SOURCE[0]}")/.."

# Whatever can choose other programs. Paths and --shard cannot, so all shards share one cache.
choices() {
  cat "$package/environments/versions.json" "$package"/environments/addons/*.yaml
  for config in docprobe.yaml docprobe.yml; do
    if [[ -f "$config" ]]; then git hash-object "$config"; fi
  done
  tr -s '[:space:]' ' ' <<<"$INPUT_ARGS" | grep -oE -- '--(addon|config|env|source|kai-versions?)[ =][^ ]+' || true
}

# hashFiles() cannot see the action's folder.
digest="$(choices | git hash-object --stdin)"
work="$(mktemp -d "$RUNNER_TEMP/docprobe.XXXXXX")"
{
  echo "work=$work"
  echo "cache=${DOCPROBE_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/docprobe}"
  echo "key=docprobe-$RUNNER_OS-$RUNNER_ARCH-$digest"
} >>"$GITHUB_OUTPUT"
