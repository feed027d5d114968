# Publishes the lab at https://OWNER.github.io/REPOSITORY/. See docs/publishing.md.
name: Publish the lab

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - uses: actions/setup-node@v5
        with:
          node-version: 26
          package-manager-cache: false
      - run: pip install .
      - name: Build the site, with the lessons in lessons/ if there is such a folder
        run: |
          if [ -d lessons ]; then
            knn-lab build site --lessons lessons
          else
            knn-lab build site
          fi
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
