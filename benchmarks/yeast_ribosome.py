"""Are REGNET's largest yeast modules ribosomal, as in its paper? python benchmarks/yeast_ribosome.py FOLDER

FOLDER holds tavazoie_expression.tsv (Cho et al. 1998), go_annotations.tsv.xz and go_from_godb.obo.xz.
"""

import sys
from pathlib import Path

import localgrn as lg

CYTOSOLIC_RIBOSOME = "GO:0022626"
LARGEST = 3
RUNS = {
    "`paper=True`": {"paper": True},
    "`paper=True, theta=50`": {"paper": True, "theta": 50},
    "Default": {},
}


def main(folder: Path) -> None:
    x = lg.read_expression(folder / "tavazoie_expression.tsv", genes_in="columns")
    print("| Run | Edges | Module | Genes | In the cytosolic ribosome | Westfall-Young p | Best term |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for title, options in RUNS.items():
        network = lg.regnet(x, **options, progress=False)
        for method in ("components", "communities"):
            modules = dict(list(lg.modules(network, method).sets().items())[:LARGEST])
            if not modules:
                print(f"| {title} | {len(network.edges):,} | no {method} | | | | |")
                continue
            annotations, ontology = folder / "go_annotations.tsv.xz", folder / "go_from_godb.obo.xz"
            table = lg.enrich(network, annotations, ontology=ontology, groups=modules, fdr=1)
            for module, terms in table.groupby("group"):
                ribosome = terms[terms["term"] == CYTOSOLIC_RIBOSOME]
                found = "0 | 1"
                if len(ribosome):
                    found = f"{ribosome['overlap'].iloc[0]} | {ribosome['westfall_young'].iloc[0]:.2g}"
                best = f"{terms['name'].iloc[0]} (q {terms['q_value'].iloc[0]:.1g})"
                size = len(modules[module])
                print(f"| {title} | {len(network.edges):,} | {method} {module} | {size} | {found} | {best} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
