#!/usr/bin/env bash
# Run a Windows Python under Wine, in a venv that has this checkout's wheel and the tests' packages.
#   tests/tools/wine.sh FOLDER -m pytest        FOLDER keeps the installation. It needs wine and micromamba.
set -euo pipefail
checkout=$(realpath "$(dirname "$0")/../..")
work=$(realpath -m "$1")
shift
export WINEPREFIX=$work/prefix WINEDEBUG=-all LANG=C.UTF-8
export SDL_XINPUT_ENABLED=0  # Wine 8's xinput1_4.dll leaves a thread that crashes after pygame.quit()
unset GODOT  # it names a Linux program
# Microsoft's C runtime, as Wine 8's lacks crealf for NumPy. No crash dialog, which waits for ever.
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
trap 'wineserver -k || true' EXIT  # this prefix's only
if [ ! -e "$work/ready" ]; then
    # 3.11: later ones ask WMI, which aborts Wine 8.
    micromamba create -qy -p "$work/python" --platform win-64 -c conda-forge python=3.11
    wine winecfg -v win10 </dev/null >/dev/null 2>&1
    wine "$work/python/python.exe" -m venv --without-pip "$work/venv" </dev/null 2>&1 | cat
    python3 -m pip wheel -q --no-deps -w "$work" "$checkout"
    # pip reads markers as for Linux, so what only Windows needs is named here.
    windows=(--platform win_amd64 --python-version 3.11 --only-binary :all:)
    python3 -m pip install -q --no-compile --target "$work/venv/Lib/site-packages" "${windows[@]}" \
        "$work"/gazeinput-*.whl pygame-ce colorama pytest hypothesis scikit-image pip pyinstaller pefile pywin32-ctypes
    python3 -m pip install -q --no-deps --target "$work/venv/Lib/site-packages" pynput six playsound3
    # What `gazeinput bundle` downloads.
    grep -oE '[a-z-]+==[0-9.]+' "$checkout/gazeinput/cli/bundle.py" |
        xargs python3 -m pip download -q --no-deps -d "$work/wheels" "${windows[@]}"
    touch "$work/ready"
    wineserver -k || true  # its desktop has no screen
fi
cd "$checkout"
export PIP_NO_INDEX=1 PIP_FIND_LINKS=Z:$work/wheels
export WINEPATH="Z:$work/python;Z:$work/python/Library/bin"
# A screen of its own, on which the tests may press keys.
export GAZEINPUT_TEST_DESKTOP=1
# Python under Wine cannot start with a Unix file as stdout. Whatever it leaves running would keep the pipe open.
{
    trap 'wineserver -k || true' EXIT
    xvfb-run -a -s "-screen 0 1600x900x24" wine "$work/venv/Scripts/python.exe" "$@" </dev/null
} 2>&1 | cat
