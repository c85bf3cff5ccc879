name: pages

on:
  push:
    branches: [main]
  workflow_dispatch:

concurrency: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    permissions:
      contents: read
    steps:
      - run: apt-get update && apt-get install --yes bzip2 ca-certificates git
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/web.sh
      - uses: actions/upload-pages-artifact@v3
        with:
          path: build/web/site

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
