# Copy to .github/workflows/docprobe.yml, and replace YOUR-ORG and COMMIT-SHA.
name: docprobe

on:
  pull_request:
  merge_group:
  # Fills the cache of programs that every pull request may read.
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  examples:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          # The author's commit, not GitHub's trial merge, so that annotations land on the lines in the diff.
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false
      - name: Allow user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - uses: YOUR-ORG/docprobe@COMMIT-SHA
