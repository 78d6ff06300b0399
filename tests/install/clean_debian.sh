#!/usr/bin/env bash
# Installs the Debian package in a new Debian 12 root, and uses it there. Needs root, debootstrap and the network.
# usage: clean_debian.sh PACKAGE.deb [MIRROR]
set -euo pipefail
root=$(mktemp -d)
trap 'rm -rf --one-file-system "$root"' EXIT
debootstrap --variant=minbase bookworm "$root" ${2:+"$2"} >/dev/null
cp "$1" "$root/patois.deb"
# patois finds its worker through /proc, which lasts only as long as this mount namespace.
unshare --mount-proc="$root/proc" --pid --fork chroot "$root" sh -exc '
  dpkg --install /patois.deb
  cd /usr/share/patois/examples
  patois check
  patois checkpoints fit.slang
  patois run fit.slang
  dpkg --purge patois'
