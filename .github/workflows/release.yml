# A tag such as v1.2.3 builds every installer and drafts a release with them. Run by hand, it only builds.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    container: debian:12  # the app runs on this C library and any newer one
    steps:
      - run: apt-get update && apt-get install --yes ca-certificates git libpython3.11 python3-dev python3-venv xz-utils
      - uses: actions/checkout@v4
      - if: github.ref_type == 'tag'
        name: The tag is the version
        run: grep -Fx "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml
      - run: .ci/run
      - run: make deb tarball
      - run: apt-get install --yes ./dist/*.deb && python3 packaging/smoke.py anima
      - uses: actions/upload-artifact@v4
        with: {name: linux, path: dist/*, if-no-files-found: error}

  windows:
    runs-on: windows-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - run: python packaging/build.py
      - run: python packaging/smoke.py build/app/anima-desktop/anima.exe
      - run: choco install innosetup --yes --no-progress
      - shell: pwsh
        run: |
          $version = (Select-String -Path pyproject.toml -Pattern '^version = "(.*)"').Matches[0].Groups[1].Value
          & "${env:ProgramFiles(x86)}\Inno Setup 6\ISCC.exe" "/DVersion=$version" installers\windows\anima.iss
      - uses: actions/upload-artifact@v4
        with: {name: windows, path: dist/*, if-no-files-found: error}

  macos:
    runs-on: macos-latest
    env:
      MACOSX_DEPLOYMENT_TARGET: "14.0"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - run: make dmg
      - run: python packaging/smoke.py build/app/Anima.app/Contents/MacOS/anima
      - uses: actions/upload-artifact@v4
        with: {name: macos, path: dist/*, if-no-files-found: error}

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - run: sha256sum anima-desktop* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" anima-desktop* SHA256SUMS --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
