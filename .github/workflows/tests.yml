name: tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          persist-credentials: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 20
      - uses: actions/cache@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
        with:
          path: ~/.cache/docprobe
          key: programs-${{ hashFiles('environments/**') }}
      - run: npm ci --engine-strict
      - run: npm run lint
      - name: Allow user namespaces, which the webhooks need
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      # With CI set, a test fails where an extra of .ci/extras is absent. Here it is to be skipped, with its reason.
      - run: env -u CI npm test
      - run: env -u CI npm run test:e2e
