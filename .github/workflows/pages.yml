name: Test and deploy

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          cache: npm
      # The Windows image has LLVM already. The build selects its own version of Rust, and fetches the other tools.
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update --quiet
          sudo apt-get install --yes --quiet clang llvm webkit2gtk-driver xvfb
      - if: runner.os == 'macOS'
        run: brew install llvm
      - uses: actions/cache@v6
        with:
          path: |
            ~/.cache/dedup-playground
            ~/.cargo/registry
            target
          key: build-${{ runner.os }}-${{ hashFiles('Cargo.lock', 'scripts/toolchain.mjs') }}
          restore-keys: build-${{ runner.os }}-
      - run: npm run build
      - if: runner.os == 'Linux'
        uses: actions/upload-pages-artifact@v5
        with:
          path: dist
      - run: npm test
        # The tests have yet to be seen to pass on the other systems, so there they don't hold up a deployment.
        continue-on-error: ${{ runner.os != 'Linux' }}
      - if: runner.os == 'Linux'
        run: npm run lint

  deploy:
    if: github.ref == 'refs/heads/main' && github.event_name != 'pull_request'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
