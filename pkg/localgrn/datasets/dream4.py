"""The 20 size-100 sets of the DREAM4 in-silico challenge (Marbach et al. 2010, PNAS 107:6286)."""

import tarfile
from dataclasses import dataclass
from pathlib import Path

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.datasets.downloads import Source, cache, on_github
from localgrn.io.files import whole_file

KINDS = ("multifactorial", "knockouts", "knockdowns", "timeseries")
NETWORKS = (1, 2, 3, 4, 5)
ARCHIVE = "lightlyProcessedDownloadedData.tar.gz"
EXPRESSION = on_github(
    "bioc/DREAM4",
    "d901bd60f4c621ad2df0244931c60a9f3780fed8",
    "inst/extdata",
    {ARCHIVE: "1dede2b7578c552da2521c2ca31ebbcdaa04245eb7e54084e217d46731a871b2"},
)


def _gold_standard(kind: str, network: int) -> str:
    """The multifactorial networks had their genes renamed, so they have gold standards of their own."""
    own = "_multifactorial" if kind == "multifactorial" else ""
    return f"100{own}/DREAM4_GoldStandard_InSilico_Size100{own}_{network}.tsv"


GOLD_STANDARDS = on_github(
    "dreamtools/dreamtools",
    "250bf595f64a7508d3e98f31e5d28acf65e0f6e6",
    "dreamtools/dream4/D4C2/goldstandard",
    {
        _gold_standard("knockouts", 1): "839ed6be71f52313fc35256892a5e4e38faf7df637ee91e67757b996a3f12e1e",
        _gold_standard("knockouts", 2): "5bdf23ce7c28c7f0c2316661632ea17d2c1b79295507cbf12fd4010000d2f3d9",
        _gold_standard("knockouts", 3): "2bc529512045cb4961c6856ba07855ae934aaff4bbb1c86f45aedfeef7d13fc4",
        _gold_standard("knockouts", 4): "84e28bec273d1c4efe3d04b9e3678eda1848fb53616de90e811acac571ed34f5",
        _gold_standard("knockouts", 5): "667909b9fe1b3a9933fb340da4da168d71d218473f7a5ec888249c7435985535",
        _gold_standard(
            "multifactorial", 1
        ): "1f9cfd35a1cb9ec7e3fa46fee6d8cf8e7979a4c1d6d0a10ce85388be66bf26a0",
        _gold_standard(
            "multifactorial", 2
        ): "7644c5cea64cb7d2e433915cda6bb51ba8d0b3c929f86126256aae5062f1a5c1",
        _gold_standard(
            "multifactorial", 3
        ): "bf3b3857ec284064b4f8b6ed99f15ef14bc33affdd0bbfda4dc8a06d4580573f",
        _gold_standard(
            "multifactorial", 4
        ): "8d11ff98f7f406c1cd9b0882b16d97fe831a6eec73f4ac8a0d6e63543e3e3784",
        _gold_standard(
            "multifactorial", 5
        ): "000fecfa3a34c13f740adbfd0909064fa48591b63d26c748026d13b21e4b1799",
    },
)


@dataclass(frozen=True)
class Dream4Set:
    kind: str
    network: int
    expression: Path
    """Genes in columns."""
    truth: Path


def find_set(folder: PathLike, kind: str, network: int) -> Dream4Set:
    """Find one set by the challenge's own file names, anywhere under `folder`."""

    def find(name: str) -> Path:
        found = sorted(Path(folder).rglob(name))
        if not found:
            raise InputError(
                f"{folder} holds no {name}. Point `data=` at the unpacked DREAM4 files with their gold "
                "standards, or leave it out to download them."
            )
        return found[0]

    return Dream4Set(
        kind, network, find(_expression_name(kind, network)), find(Path(_gold_standard(kind, network)).name)
    )


def _expression_name(kind: str, network: int) -> str:
    return f"insilico_size100_{network}_{kind}.tsv"


def member(archive: tarfile.TarFile, network: str, kind: str) -> bytes:
    file = archive.extractfile(f"lightlyProcessedDownloadedData/insilico_size100_{network}/{kind}.tsv")
    assert file is not None
    return file.read()


def download(
    folder: PathLike | None = None, *, expression: Source = EXPRESSION, gold: Source = GOLD_STANDARDS
) -> Path:
    """Fetch what `folder` (default: the user's cache) lacks, check every checksum, and return the folder."""
    home = cache("dream4") if folder is None else Path(folder)
    for source in (expression, gold):
        source.fetch(home)
    with tarfile.open(home / ARCHIVE) as archive:
        for network in NETWORKS:
            for kind in KINDS:
                own = "_multifactorial" if kind == "multifactorial" else ""
                with whole_file(home / _expression_name(kind, network)) as path:
                    path.write_bytes(member(archive, f"{network}{own}", kind))
    return home
