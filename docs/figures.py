"""Draw the worked pages' figures again: python docs/figures.py [FOLDER of the studies' published files]"""

import sys
from pathlib import Path

import localgrn as lg
from localgrn.view.style import save_figure

FIGURES = Path(__file__).with_name("figures")


def explained(network: lg.Network, *genes: str) -> None:
    save_figure(network.explain(*genes).plot(), FIGURES / f"{'-'.join(genes)}.png")


def main(data: str | None = None) -> None:
    study = lg.example("leukaemia", data)
    given = {"regulators": study.regulators, "samples": study.samples}
    network = lg.infer(study.expression, **given)
    explained(network, "POU2AF1", "TCF3")
    explained(network, "YBX3", "CD3D")
    explained(lg.rewiring(study.expression, by="lineage", top_variable=1000, **given), "TCF3", "TCL1A")
    drivers = lg.drivers(study.expression, study.known, samples=study.samples, by="lineage")
    save_figure(drivers.plot(), FIGURES / "drivers.png")

    study = lg.example("ecoli", data)
    explained(
        lg.infer(study.expression, prior=study.known, samples=study.samples, replicates="condition"),
        "metJ",
        "mmuP",
    )

    study = lg.example("time-course", data)
    explained(lg.infer(study.expression, samples=study.samples, time="time", series="series"), "G46", "G47")


if __name__ == "__main__":
    main(*sys.argv[1:])
