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
    name: ${{ matrix.env }}, KAI ${{ matrix.kai || 'default' }}, ${{ matrix.runner }}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        env: [local, k3s]
        kai: [""]
        include:
          - { runner: ubuntu-24.04, env: local, kai: v0.18.6 }
    env:
      CONFORMANCE_ENV: ${{ matrix.env }}
      CONFORMANCE_KAI_VERSION: ${{ matrix.kai }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - run: npm ci --engine-strict
      - name: Allow user namespaces, which KAI's webhooks need
        if: matrix.env == 'local'
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Get the programs from their publishers, and start a cluster
        run: >-
          node dist/cli.js setup --source releases --env "$CONFORMANCE_ENV"
          ${CONFORMANCE_KAI_VERSION:+--kai-version "$CONFORMANCE_KAI_VERSION"}
      - run: npx vitest run --project e2e test/e2e/conformance.test.ts
