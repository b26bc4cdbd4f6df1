#!/usr/bin/env bash
# Unpacks Debian's builds of Bioconductor's classes, which conda-forge lacks, into the given R library.
# They link only to R, libc and zlib. apt works in a scratch folder, so this needs no root.
set -euo pipefail
library=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial cache
apt=(-o "Dir::State::Lists=$scratch/lists" -o "Dir::Cache=$scratch/cache" -o "APT::Sandbox::User=$(id -un)"
    -o Acquire::Retries=3)

apt-get "${apt[@]}" -qq update
apt-cache "${apt[@]}" depends --recurse --important r-bioc-singlecellexperiment r-bioc-biobase |
    grep '^r-bioc-' | xargs apt-get "${apt[@]}" -qq download
for package in *.deb; do
    dpkg-deb --extract "$package" unpacked
done
cp -R unpacked/usr/lib/R/site-library/. "$library"
