#!/usr/bin/env bash
# Runs docprobe and exits as it does. Outputs `report`, the JSON's path, and `key`, under which to save the cache.
set -euo pipefail
package="$(dirname "${BASH_SOURCE[0]}")/.."
report="$WORK/report.json"

refuse() {
  echo "::error::$1"
  exit 2
}

# Split into words, and never evaluated. `read` reports the end of its input as a failure.
read -r -d '' -a extra <<<"$INPUT_ARGS" || true
words=" ${extra[*]-}"
args=("$INPUT_COMMAND")

case "$INPUT_COMMAND" in
  compare)
    if [[ "$words" == *' --base'[\ =]* || "$words" == *' --kai-versions'[\ =]* ]]; then
      :
    elif [[ -n "${GITHUB_BASE_REF:-}" ]]; then
      # The event's base.sha can be older than what the pull request has merged in, which would count as its change.
      args+=(--base "origin/$GITHUB_BASE_REF")
    elif [[ "$EVENT_BASE" == *[!0]* ]]; then
      args+=(--base "$EVENT_BASE")
    else
      refuse 'This event has no base to compare with. Put --base REF in args, or set command to check.'
    fi
    ;;
  check) ;;
  report)
    # A sole artifact is unpacked with no folder of its own.
    for shard in "$WORK"/shards/report.json "$WORK"/shards/*/report.json; do
      if [[ -f "$shard" ]]; then args+=("$shard"); fi
    done
    if ((${#args[@]} == 1)); then
      refuse 'No shard was found. Name the artifact of each after that of this step, as in docprobe-1 for docprobe.'
    fi
    ;;
  *) refuse 'The input "command" must be compare, check or report.' ;;
esac

# A runner may have conda and Go, and a build takes minutes. So only what cannot be downloaded is built.
export DOCPROBE_PREFER_RELEASES=1

# Shards leave the annotations to the job that merges them, so that each appears once.
format=github
if [[ "$words" == *' --shard'[\ =]* ]]; then format=terminal; fi

status=0
node "$package/dist/cli.js" "${args[@]}" --format "$format" --output "json=$report" ${extra[@]+"${extra[@]}"} || status=$?

if [[ -s "$report" ]]; then echo "report=$report" >>"$GITHUB_OUTPUT"; fi

# A saved cache is never rewritten, and a later run may need more programs or pins. So its key ends in what it holds.
programs="$(cd "$CACHE" 2>/dev/null && find programs/*/* pins/* -maxdepth 0 ! -name '*.lock' ! -name '*.partial' 2>/dev/null | sort)" || true
if [[ -n "$programs" && "$INPUT_COMMAND" != report ]]; then
  echo "key=$KEY-$(git hash-object --stdin <<<"$programs")" >>"$GITHUB_OUTPUT"
fi
exit "$status"
