#!/bin/sh
# Run every method once, so that numba's cache is filled and jobs seldom have to compile.
# Usage: NUMBA_CACHE_DIR=/shared/folder warm_cache.sh [LOCALGRN]
set -eu
localgrn=${1:-localgrn}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$localgrn" simulate -o "$scratch" --n-genes 20 --n-samples 80 --conditional 0.3 > /dev/null
for method in infer regnet dbomm "regnet --paper" "regnet --rounds 3" "dbomm --paper" "baseline pearson" \
    "baseline spearman" "baseline kendall" "baseline euclidean" "baseline mi" "baseline partial-pearson" \
    "rewiring --by treatment"; do
    # shellcheck disable=SC2086
    "$localgrn" $method "$scratch/expression.tsv" --samples "$scratch/samples.tsv" -o "$scratch/out" --force --quiet
done
"$localgrn" tree "$scratch/out" G01 > /dev/null

# Time courses and single cells take other kernels.
for study in "--n-genes 20 --n-samples 96 --time-points 12" "--n-genes 120 --n-samples 400 --counts sparse"; do
    # shellcheck disable=SC2086
    "$localgrn" simulate -o "$scratch/other" $study --force > /dev/null
    "$localgrn" infer "$scratch/other/expression.tsv" --samples "$scratch/other/samples.tsv" -o "$scratch/out" \
        --force --quiet
done
