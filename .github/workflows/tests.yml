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
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - uses: actions/cache@v4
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
