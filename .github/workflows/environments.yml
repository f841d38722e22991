# Runs the conformance suite on what needs the open internet or privileged containers.
name: environments

on:
  pull_request:
    paths:
      - .github/workflows/environments.yml
      - environments/**
      - harness/cluster/**
      - test/e2e/conformance.test.ts
      - test/support/conformance.ts
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    name: ${{ matrix.env }}, ${{ matrix.config || 'the default versions' }}, ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        env: [local, k3s]
        config: [""]
        include:
          - { runner: ubuntu-24.04, env: local, config: environments/k3s/first-report.yaml }
          - { runner: ubuntu-24.04, env: k3s, config: environments/k3s/first-report.yaml }
    env:
      CONFORMANCE_ENV: ${{ matrix.env }}
      CONFORMANCE_CONFIG: ${{ matrix.config }}
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          persist-credentials: false
      - uses: actions/setup-node@249970729cb0ef3589644e2896645e5dc5ba9c38 # v6.5.0
        with:
          node-version: 20
      - run: npm ci --engine-strict
      - name: Allow user namespaces, which KAI's webhooks need
        if: matrix.env == 'local'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Get the programs from their publishers, and start a cluster
        run: >-
          node dist/cli.js setup --source releases --env "$CONFORMANCE_ENV"
          ${CONFORMANCE_CONFIG:+--config "$CONFORMANCE_CONFIG"}
      - name: Do the same for the add-ons that have a chart
        if: matrix.config == ''
        run: node dist/cli.js setup --source releases --env "$CONFORMANCE_ENV" --addon lws --addon ray
      - run: npx vitest run --project e2e test/e2e/conformance.test.ts
