# A tag such as v0.1.0 makes a draft release. Each package is signed if its secrets are set.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  linux-and-windows:
    runs-on: ubuntu-22.04 # the oldest that its programs will run on
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: grep -qxF "Version = \"${GITHUB_REF_NAME#v}\"" FyneApp.toml
      - run: make test
      - name: Package
        env:
          CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE_BASE64 }}
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
          WINDOWS_TIMESTAMP_URL: http://timestamp.digicert.com
        run: |
          if [ -n "$CERTIFICATE" ]; then
            export WINDOWS_CERTIFICATE="$RUNNER_TEMP/certificate.pfx"
            base64 -d <<<"$CERTIFICATE" >"$WINDOWS_CERTIFICATE"
          fi
          make package
      - uses: actions/upload-artifact@v4
        with: {name: linux-and-windows, path: build/packages/*}
  macos:
    runs-on: macos-14
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - name: Package
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE_BASE64 }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          MACOS_IDENTITY: ${{ secrets.MACOS_IDENTITY }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
        run: |
          if [ -n "$CERTIFICATE" ]; then
            keychain="$RUNNER_TEMP/signing.keychain-db" password=$(uuidgen)
            base64 -d <<<"$CERTIFICATE" >"$RUNNER_TEMP/certificate.p12"
            security create-keychain -p "$password" "$keychain"
            security set-keychain-settings "$keychain"
            security unlock-keychain -p "$password" "$keychain"
            security import "$RUNNER_TEMP/certificate.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
            security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain"
            security list-keychains -d user -s "$keychain"
          fi
          make package
      - uses: actions/upload-artifact@v4
        with: {name: macos, path: build/packages/*.dmg}
  release:
    if: github.ref_type == 'tag'
    needs: [linux-and-windows, macos]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {merge-multiple: true}
      - env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum mcptray* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --title "MCP Tray ${GITHUB_REF_NAME#v}" --notes "" mcptray* SHA256SUMS
