# Runs what .ci/run cannot: macOS, Visual Studio and MATLAB itself. It also builds the packages, and
# keeps them as artifacts of the run. It publishes nothing.
name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: Linux, emulated platforms and packages
    runs-on: ubuntu-latest
    container: rust:1-bookworm
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
      - uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      # In a container, the checkout belongs to another user.
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: dist

  macos:
    name: macOS
    runs-on: macos-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: make --keep-going test-all
      - run: make dist-python
      - run: bash tests/packages/native.sh
      - uses: actions/upload-artifact@v7
        with:
          name: packages-macos
          path: dist

  msvc:
    name: Windows with MSVC
    runs-on: windows-latest
    timeout-minutes: 90
    env:
      # Python would otherwise read and write text in the system's code page.
      PYTHONUTF8: "1"
    steps:
      # The tests compare files byte for byte.
      - run: git config --global core.autocrlf false && git config --global core.symlinks true
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: cargo test --locked
      - run: bash tests/packages/native.sh
      - name: Test the wheel
        run: |
          python -m pip wheel --no-deps --wheel-dir dist .
          python -m pip install "$(ls dist/*.whl)[test]"
          SCIPY_ARRAY_API=1 python -m pytest -q
      - uses: actions/upload-artifact@v7
        with:
          name: packages-msvc
          path: dist

  matlab:
    name: MATLAB on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        # windows-latest has a later Visual Studio than MATLAB may know as a compiler.
        os: [ubuntu-latest, macos-latest, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      # MathWorks licenses a public repository. A private one needs its batch token as this secret.
      MLM_LICENSE_TOKEN: ${{ secrets.MLM_LICENSE_TOKEN }}
      LICENSED: ${{ !github.event.repository.private || secrets.MLM_LICENSE_TOKEN != '' }}
    steps:
      - if: env.LICENSED != 'true'
        run: echo "::warning::MATLAB was not tested, because the secret MLM_LICENSE_TOKEN is not set."
      - uses: actions/checkout@v6
      - if: env.LICENSED == 'true'
        uses: matlab-actions/setup-matlab@v3
      - if: env.LICENSED == 'true'
        uses: matlab-actions/run-command@v3
        with:
          command: addpath('hosts/matlab', 'hosts/matlab/tests'); dpl_build; matlab_checks
