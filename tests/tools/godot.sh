#!/usr/bin/env bash
# Put Godot 4 from Debian sid into FOLDER, as FOLDER/godot, without changing the system.   tests/tools/godot.sh FOLDER
set -euo pipefail
work=$(realpath -m "$1")
mkdir -p "$work"/{lists,archives}/partial "$work/root"
mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$')
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$work/sources.list"
touch "$work/status"
apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$work/lists" -o Dir::State::Status="$work/status" -o Dir::Cache="$work"
    -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
"${apt[@]}" install -y --download-only --no-install-recommends godot libxcursor1 libxinerama1 libxi6 libxrandr2 libxkbcommon0
for package in "$work"/archives/*.deb; do dpkg-deb -x "$package" "$work/root"; done
libraries=$(dirname "$(find "$work/root/usr/lib" -name libc.so.6)")
cat >"$work/godot" <<SCRIPT
#!/bin/sh
exec $libraries/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$work/root/usr/bin/godot" "\$@"
SCRIPT
chmod +x "$work/godot"
