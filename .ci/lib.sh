# shellcheck shell=bash
# What the scripts in this folder share. Each sources it first, which moves to the top of the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# Installs Debian packages. The lock makes scripts that run side by side take turns.
apt_install() {
    flock .ci apt-get update -q
    DEBIAN_FRONTEND=noninteractive flock .ci apt-get install -q -y --no-install-recommends "$@"
}

# need COMMAND:PACKAGE...: installs the package of each command that is missing.
need() {
    local pair missing=()
    for pair in "$@"; do
        command -v "${pair%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    [ ${#missing[@]} -eq 0 ] || apt_install "${missing[@]}"
}

need_chromium() {
    need "${CHROMIUM:-chromium}:chromium"
    [ -d /usr/share/fonts/truetype/dejavu ] || apt_install fonts-dejavu-core
}

need_browsers() {
    need "${FIREFOX:-firefox-esr}:firefox-esr" ip:iproute2 curl:curl node:nodejs npm:npm
    # A ladder is tested behind the one, and its unit by the other.
    need caddy:caddy systemd-analyze:systemd
    need_chromium
}

# The sandbox's tests run as another user, who may not be able to read root's own Python.
need_python() {
    /usr/bin/python3 -c 'import ensurepip' 2>/dev/null || apt_install python3-venv
}

# Runs a command under a heading. A failure is recorded, so that it does not hide the later steps.
failed=()
step() {
    printf '\n== %s (at %s s)\n' "$*" "$SECONDS"
    "$@" || failed+=("$*")
}

# Lists the steps that failed, and fails if there are any.
finish() {
    if [ ${#failed[@]} -gt 0 ]; then
        printf 'FAILED: %s\n' "${failed[@]}"
        return 1
    fi
    echo "$0: passed after $SECONDS s"
}

# in_background NICENESS FUNCTION: runs the function's steps beside the caller's, until
# `wait_for_background`.
in_background() {
    background_log=$(mktemp)
    # Job control gives it a process group, so that an interrupted script can end all of it.
    set -m
    background_steps "$@" </dev/null >"$background_log" 2>&1 &
    set +m
    background=$!
    trap 'kill -- "-$background" 2>/dev/null || true; rm -f "$background_log"' EXIT
}

background_steps() {
    set +m
    failed=()
    renice -n "$1" -p $BASHPID >/dev/null
    "$2"
    finish
}

# Waits for the steps in the background, and prints their output.
wait_for_background() {
    local status=0
    wait "$background" || status=$?
    trap - EXIT
    cat "$background_log"
    [ $status -eq 0 ] || failed+=("in the background: $(sed -n 's/^FAILED: //p' "$background_log")")
    rm "$background_log"
}
