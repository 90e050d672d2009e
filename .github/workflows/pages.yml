# Publishes main on GitHub Pages, and tests the course on every push and once a week.
name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python -m pip install uv
      # _toc.yml says which chapters and solutions appear. A failed download stops the build.
      - run: python -m uv run course book --public --pdf
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Test, unless this is the students' edition
        if: hashFiles('tests/**') != '' && hashFiles('solutions/*') != ''
        run: |
          python -m pip install uv
          python -m uv run course book
          python -m uv run pytest

  publish:
    if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
