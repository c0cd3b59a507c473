#!/bin/sh
# Installs or upgrades Anima for this user alone, with no root. `install.sh --uninstall` removes it again.
# Neither touches the companion or the downloaded models.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
target=$HOME/.local/lib/anima-desktop
link=$HOME/.local/bin/anima
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/anima-desktop.desktop
at_login=${XDG_CONFIG_HOME:-$HOME/.config}/autostart/anima-desktop.desktop

fail() {
    printf 'install.sh: %s\n' "$1" >&2
    exit 1
}

require_stopped() {
    for program in /proc/[0-9]*/exe; do
        # shellcheck disable=SC3013  # dash, bash and busybox all have -ef
        if [ "$program" -ef "$target/anima" ]; then fail "Anima is running: quit it from its tray menu first."; fi
    done
}

install_app() {
    [ -x "$here/app/anima" ] || fail "there is no app beside this script: unpack the whole archive and run it there."
    if [ -e "$link" ] && [ "$(readlink "$link")" != "$target/anima" ]; then
        fail "$link is another program, or another installation of Anima: remove it first."
    fi
    "$here/app/anima" --version >/dev/null || fail "this build does not run on this system."
    mkdir -p "$(dirname "$target")" "$(dirname "$link")" "$share/applications"
    # The old version stays until the new one is whole.
    rm -rf "$target.new"
    trap 'rm -rf "$target.new"' EXIT
    cp -RP "$here/app" "$target.new"
    cp "$here/install.sh" "$target.new"
    rm -rf "$target"
    mv "$target.new" "$target"
    ln -sf "$target/anima" "$link"
    cp -R "$here/share/icons" "$share"
    # A desktop entry escapes twice. Desktops look the program up before they expand %%, hence `env`.
    # shellcheck disable=SC2016
    quoted=$(printf %s "$target/anima" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v '^Exec=' "$here/share/applications/anima-desktop.desktop" && printf 'Exec=env "%s"\n' "$quoted"; } >"$entry"
    printf 'Anima is in your applications menu, and its command is %s\n' "$link"
    printf 'To remove it: %s --uninstall\n' "$target/install.sh"
}

uninstall_app() {
    if [ "$(readlink "$link")" = "$target/anima" ]; then rm "$link"; fi
    if grep -qs '^Exec=.*/\.local/lib/anima-desktop/anima"' "$at_login"; then rm "$at_login"; fi
    rm -rf "$entry" "$share"/icons/hicolor/*/apps/anima-desktop.png "$target"
    printf 'Anima is removed. Your companion is still in %s\n' "$share/anima"
}

case $* in
"") require_stopped && install_app ;;
--uninstall) require_stopped && uninstall_app ;;
*) fail "usage: install.sh [--uninstall]" ;;
esac
