# Builds every package on Linux, and runs each one on a real machine of its kind.
name: Systems

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 180
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates curl git nodejs npm
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/release

  run:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: win32-x64, runner: windows-2025 }
          - { target: win32-arm64, runner: windows-11-arm }
          - { target: darwin-arm64, runner: macos-15 }
          - { target: darwin-x64, runner: macos-15-intel }
          - { target: linux-x64, runner: ubuntu-24.04 }
          - { target: linux-arm64, runner: ubuntu-24.04-arm }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
        working-directory: vscode-extension
    env:
      EMBERLINE_EXTENSION: ${{ github.workspace }}/build/unpacked/extension
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: build/release
      - run: python -m zipfile --extract ../build/release/*-${{ matrix.target }}.vsix ../build/unpacked
      - run: npm ci --ignore-scripts
      - run: npx vitest run --project unit --project system
