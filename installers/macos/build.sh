#!/usr/bin/env bash
# Packs the frozen app into a disk image in dist/. Notifications need a signed bundle.
# ANIMA_SIGNING_IDENTITY names a Developer ID, and ANIMA_NOTARY_PROFILE a profile stored with `notarytool`.
# With neither, the signature is ad hoc, and users must allow the app in System Settings.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=${ANIMA_BUILD:-$root/build}
dist=${ANIMA_DIST:-$root/dist}
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/pyproject.toml")
image=$dist/anima-desktop-$version-macos-$(uname -m).dmg
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

ditto "$build/app/Anima.app" "$stage/Anima.app"
ditto "$build/app/anima-desktop/licences" "$stage/Anima.app/Contents/Resources/licences"
ln -s /Applications "$stage/Applications"

signing=(--sign -)
if [ -n "${ANIMA_SIGNING_IDENTITY:-}" ]; then
    signing=(--sign "$ANIMA_SIGNING_IDENTITY" --timestamp --options runtime --entitlements "$here/entitlements.plist")
fi
codesign --force --deep "${signing[@]}" "$stage/Anima.app"
codesign --verify --deep --strict "$stage/Anima.app"

mkdir -p "$dist"
hdiutil create -volname Anima -srcfolder "$stage" -format ULMO -ov "$image"
if [ -n "${ANIMA_NOTARY_PROFILE:-}" ]; then
    xcrun notarytool submit "$image" --keychain-profile "$ANIMA_NOTARY_PROFILE" --wait
    xcrun stapler staple "$image"
fi
