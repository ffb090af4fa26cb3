name: Pages

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: false

jobs:
  build:
    if: github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest # it comes with npm
    timeout-minutes: 30
    permissions:
      contents: write # for the copies that Colab opens
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false # Only the step that pushes gets the right to.
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: pip install -c constraints.txt -e ".[site]"
      - run: course site site
      - name: Push the notebooks for Colab, if they have changed
        if: hashFiles('colab/**') != ''
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git add colab
          git diff --cached --quiet && exit
          git config user.name "github-actions[bot]"
          git config user.email "github-actions[bot]@users.noreply.github.com"
          git commit -m "Update the notebooks for Colab"
          gh auth setup-git
          git push
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v5
