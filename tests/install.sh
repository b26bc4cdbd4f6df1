#!/usr/bin/env bash
# Installs the built wheel, and the project from its git URL, outside the checkout, and runs the main job from each.
# The wheel goes into Python 3.15, which most users have and the other tests cannot use until h5py supports it.
set -euo pipefail

python=$(realpath -s "$1")
root=$(git rev-parse --show-toplevel)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp -r "$root/test-data" "$scratch"
"$python" -m uv build --quiet --out-dir "$scratch/dist" "$root"
cd "$scratch"

try() {
    "$python" -m uv venv --quiet --python "$2" "$1"
    "$python" -m uv pip install --quiet --python "$1" "$3"
    for method in "${@:4}"; do
        "$1/bin/localgrn" "$method" test-data/expression.tsv --samples test-data/samples.tsv -o "$1-$method"
        "$1/bin/python" - "$1-$method" <<'END'
import sys

import localgrn as lg

assert lg.__file__.startswith(sys.prefix), lg.__file__
judged = lg.evaluate(lg.load(sys.argv[1]), "test-data/truth.tsv")
assert judged.average_precision > 3 * judged.chance, judged
END
    done
}

try wheel 3.15 dist/localgrn-*.whl infer regnet dbomm
try git "$python" "localgrn @ git+file://$root" infer
