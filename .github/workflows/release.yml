# Builds and tests every package. A tag that starts with `v` publishes them, and the playground.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [portable, windows, web]
    runs-on: ubuntu-latest
    container:
      image: buildpack-deps:bookworm
      # For the test in a root with only the old C library.
      options: --privileged
    timeout-minutes: 240
    env:
      PATOIS_CACHE: /opt/patois-cache
      SYSTEM: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - uses: actions/cache@v4
        with:
          path: /opt/patois-cache
          key: ${{ matrix.system }}-${{ github.sha }}
          restore-keys: ${{ matrix.system }}-
      - run: ./dev package "--$SYSTEM"
      - run: ./dev test "--$SYSTEM"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: build/packages/*
          if-no-files-found: error

  real-windows:
    needs: build
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: windows, path: packages }
      - uses: actions/setup-python@v5
        with: { python-version: "3.13" }
      - run: python -m pip install numpy
      - run: python -B tests/windows/run.py packages
      - uses: ./editors/ci
        with: { package: packages/patois-*.zip, arguments: examples }

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: real-windows
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { path: packages, merge-multiple: true }
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md." packages/*
        env:
          GH_TOKEN: ${{ github.token }}

  playground:
    needs: publish
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v4
        with: { name: web }
      - run: tar -xzf patois-playground.tar.gz
      - uses: actions/upload-pages-artifact@v3
        with: { path: site }
      - id: deploy
        uses: actions/deploy-pages@v4
