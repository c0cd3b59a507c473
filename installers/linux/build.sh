#!/usr/bin/env bash
# Packs the frozen app into dist/: `build.sh deb`, or `build.sh tar` for the per-user installer.
# It needs dpkg-dev. ANIMA_COMPRESSION=fast packs in seconds instead of minutes, into a larger file.
set -euo pipefail
umask 022
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../..
build=$(realpath "${ANIMA_BUILD:-$root/build}")
dist=$(realpath "${ANIMA_DIST:-$root/dist}")
app=$build/app/anima-desktop
version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/pyproject.toml")
stage=$(mktemp -d "$build/stage.XXXXXX")
trap 'rm -rf "$stage"' EXIT
mkdir -p "$dist"

# The app into $1, and its icons and desktop entry into the share folder $2.
lay_out() {
    mkdir -p "$(dirname "$1")"
    cp -a "$app" "$1"
    chmod -R u+w,go=rX "$1"
    for size in 16 24 32 48 64 128 256 512; do
        install -Dm644 "$build/icons/$size.png" "$2/icons/hicolor/${size}x$size/apps/anima-desktop.png"
    done
    install -Dm644 -t "$2/applications" "$here/anima-desktop.desktop"
}

# The packages of the system libraries that the app in $1 links and does not carry.
# Qt does without its GTK theme where there is no GTK.
depends() (
    mkdir "$stage/debian" && cd "$stage" && touch debian/control
    mapfile -t linked < <(find "$1" -type f \( -name '*.so' -o -name '*.so.*' -o -name anima \) ! -name libqgtk3.so)
    mapfile -t carried < <(find "$1/licences" -mindepth 2 -maxdepth 2 -name copyright | sed 's|/copyright$||; s|.*/|-x|')
    dpkg-shlibdeps -O --warnings=0 --ignore-missing-info -l"$1/_internal" "${carried[@]}" "${linked[@]}" |
        sed 's/^shlibs:Depends=//'
)

deb() {
    local tree=$stage/deb metainfo=org.anima_desktop.Anima.metainfo.xml architecture needs packing=(-Zxz)
    architecture=$(dpkg --print-architecture)
    lay_out "$tree/opt/anima-desktop" "$tree/usr/share"
    mkdir -p "$tree"/{DEBIAN,usr/bin,usr/share/metainfo,usr/share/doc/anima-desktop}
    needs=$(depends "$tree/opt/anima-desktop")
    ln -s /opt/anima-desktop/anima "$tree/usr/bin/anima"
    sed "s/@VERSION@/$version/; s/@DATE@/$(date -u +%F)/" "$here/$metainfo" >"$tree/usr/share/metainfo/$metainfo"
    cat "$root/LICENSE" "$root/THIRD_PARTY_NOTICES.md" >"$tree/usr/share/doc/anima-desktop/copyright"
    ln -s /opt/anima-desktop/licences "$tree/usr/share/doc/anima-desktop/licences"
    install -m755 "$here/prerm" "$tree/DEBIAN"
    cat >"$tree/DEBIAN/control" <<END
Package: anima-desktop
Version: $version
Architecture: $architecture
Maintainer: The Anima Desktop maintainers <${DEBEMAIL:-maintainers@anima-desktop.invalid}>
Installed-Size: $(du -sk --apparent-size "$tree" | cut -f1)
Depends: $needs, hicolor-icon-theme, tzdata
Recommends: ca-certificates, default-dbus-session-bus | dbus-session-bus, fonts-noto-color-emoji
Suggests: gnome-keyring, gnome-shell-extension-appindicator, notification-daemon
Section: utils
Priority: optional
Description: companion that exists between messages
 Anima lives in the system tray. An engine keeps its simulated inner life
 going, and a local language model is only its voice. Everything stays on
 this machine. Removing the package leaves every companion in place.
END
    [ "${ANIMA_COMPRESSION:-}" != fast ] || packing=(-Zzstd -z1)
    dpkg-deb --root-owner-group "${packing[@]}" --build "$tree" "$dist/anima-desktop_${version}_$architecture.deb"
}

tarball() {
    local name level=-6
    name=anima-desktop-$version-linux-$(uname -m)
    lay_out "$stage/$name/app" "$stage/$name/share"
    install -m755 "$here/install.sh" "$stage/$name"
    [ "${ANIMA_COMPRESSION:-}" != fast ] || level=-0
    tar -C "$stage" --owner=0 --group=0 -I "xz -T0 $level" -cf "$dist/$name.tar.xz" "$name"
}

case ${1:-} in
deb) deb ;;
tar) tarball ;;
*) echo "usage: $0 deb|tar" >&2 && exit 2 ;;
esac
