name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      # Some tests compare files byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - run: .ci/run
        if: runner.os == 'Linux'
      - run: scripts/test --no-fail-fast
        if: runner.os != 'Linux'
      - name: Keep the pictures of failed tests
        uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: differences-${{ matrix.os }}
          path: target/tmp
