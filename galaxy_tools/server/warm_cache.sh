#!/bin/sh
# Run every method once, so that numba's cache is filled and no job has to compile.
# Usage: NUMBA_CACHE_DIR=/shared/folder warm_cache.sh [LOCALGRN]
set -eu
localgrn=${1:-localgrn}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$localgrn" simulate -o "$scratch" --n-genes 20 --n-samples 80 --conditional 0.3 > /dev/null
for method in infer regnet dbomm "regnet --paper" "dbomm --paper" "baseline pearson" "baseline spearman" \
    "baseline kendall" "baseline euclidean" "baseline mi" "baseline partial-pearson" "rewiring --by treatment"; do
    # shellcheck disable=SC2086
    "$localgrn" $method "$scratch/expression.tsv" --samples "$scratch/samples.tsv" -o "$scratch/out" --force --quiet
done
