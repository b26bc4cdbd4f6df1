"""The public studies that the manual works through, made from their published files."""

import io
import shutil
import tarfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from localgrn.core.options import PathLike
from localgrn.datasets import dream4
from localgrn.datasets.downloads import Source, cache, on_github
from localgrn.datasets.study import study_files
from localgrn.io.files import write_files


@dataclass(frozen=True)
class Example:
    """A public study, from `example`.

    Attributes
    ----------
    about : str
        What it is, and whom to cite.
    expression : DataFrame
        Samples x genes.
    samples : DataFrame
        The sample sheet, indexed by sample.
    regulators : list of str
        The genes that may regulate others.
    known : DataFrame
        Known edges: `regulator`, `target`, and a `sign` that is 0 if unknown.
    genome, gff : str or None
        For `ecoli`, the paths of its sequence and of its genes' places.
    operons : DataFrame or None
        For `ecoli`, each `gene` with its `operon`.

    Examples
    --------
    >>> import localgrn as lg
    >>> study = lg.example("leukaemia")  # doctest: +SKIP
    >>> study.samples["lineage"].value_counts().to_dict()  # doctest: +SKIP
    {'B': 95, 'T': 33}
    """

    about: str
    expression: pd.DataFrame
    samples: pd.DataFrame
    regulators: list[str]
    known: pd.DataFrame
    genome: str | None = None
    gff: str | None = None
    operons: pd.DataFrame | None = None

    def __str__(self) -> str:
        n_samples, n_genes = self.expression.shape
        return (
            f"{self.about}\n{n_genes:,} genes in {n_samples:,} samples, with {len(self.regulators):,} regulators "
            f"and {len(self.known):,} known edges."
        )

    def save(self, folder: PathLike, *, force: bool = False) -> None:
        """Write expression.tsv (genes in rows), samples.tsv, regulators.txt, known.tsv and any genome's files.

        Parameters
        ----------
        folder : path
            Where to write.
        force : bool
            Replace earlier output.

        Examples
        --------
        >>> import localgrn as lg
        >>> lg.example("leukaemia").save("leukaemia")  # doctest: +SKIP
        """
        tables = {"known": self.known} | ({} if self.operons is None else {"operons": self.operons})
        copies = {Path(path).name: partial(shutil.copyfile, path) for path in (self.genome, self.gff) if path}
        write_files(
            folder, {**study_files(self.expression, self.samples, self.regulators, **tables), **copies}, force
        )


def _r_objects(path: Path) -> Any:
    import rdata

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns of each R class that it leaves as a plain record.
        return rdata.read_rda(path)


def _expression_set(path: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Samples x probes, and the sample sheet. rdata cannot convert the whole, which also holds an R session."""
    import rdata

    def entries(pairs: Any) -> dict[bytes, Any]:
        if pairs.tag is None:
            return {}
        return {(pairs.tag.referenced_object or pairs.tag).value.value: pairs.value[0]} | entries(
            pairs.value[1]
        )

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        (stored,) = entries(rdata.parser.parse_file(path).object).values()
        slots = entries(stored.attributes)
        levels = rdata.conversion.convert(entries(slots[b"assayData"].value.frame)[b"exprs"])
        return levels.to_pandas().T, rdata.conversion.convert(slots[b"phenoData"]).data


def _human_factors(folder: Path) -> "pd.Series[str]":
    return pd.read_csv(folder / "TF_names_v_1.01.txt")["TF"]


def _human(about: str, expression: pd.DataFrame, samples: pd.DataFrame, folder: Path) -> Example:
    known = pd.read_csv(folder / "collectri.csv").set_axis(["regulator", "target", "sign"], axis=1)
    credit = "Regulators: Lambert et al. 2018, Cell 172:650. "
    credit += "Known edges: CollecTRI, Müller-Dott et al. 2023, Nucleic Acids Research 51:10934."
    regulators = sorted(set(_human_factors(folder)).intersection(expression.columns))
    return Example(f"{about} {credit}", expression.set_axis(samples.index), samples, regulators, known)


def _leukaemia(folder: Path) -> Example:
    levels, sheet = _expression_set(folder / "ALL.rda")
    genes = pd.read_csv(folder / "Homo_sapiens.gene_info.gz", sep="\t", skiprows=1, header=None, dtype=str)
    symbol_of = dict(zip(genes[1], genes[2], strict=True))
    symbols = {
        probe: symbol_of.get(ids[0]) for probe, ids in _r_objects(folder / "hgu95All.rda")["hgu95All"].items()
    }
    # A gene is measured by the most variable of its probes.
    probes = (
        pd.Series(symbols).reindex(levels.var().sort_values(ascending=False).index).dropna().drop_duplicates()
    )
    expression = levels[probes.index].set_axis(probes.tolist(), axis=1).sort_index(axis=1).round(3)
    sheet = sheet.assign(lineage=sheet["BT"].str[0]).rename(columns={"BT": "stage", "mol.biol": "fusion"})
    return _human(
        "Microarrays of 128 patients with acute lymphoblastic leukaemia: Chiaretti et al. 2004, Blood 103:2771.",
        expression,
        sheet[["lineage", "stage", "sex", "age", "fusion"]].rename_axis("sample"),
        folder,
    )


def _pbmc(folder: Path) -> Example:
    from scipy import sparse

    study = _r_objects(folder / "pbmc_facs.RData")["pbmc_facs"]
    stored, symbols = study["counts"], pd.Index(study["genes"]["symbol"], dtype=object)
    counts = sparse.csc_array((stored.x.astype(np.int32), stored.i, stored.p), tuple(stored.Dim))
    least = np.where(symbols.isin(_human_factors(folder)), 0.01, 0.05)
    kept = np.flatnonzero(((counts > 0).mean(axis=0) >= least) & ~symbols.duplicated())
    return _human(
        "Counts of sorted blood cells: Zheng et al. 2017, Nature Communications 8:14049. It keeps the genes seen in 5% "
        "of the cells, and the regulators seen in 1%.",
        pd.DataFrame(counts[:, kept].toarray(), columns=symbols[kept].tolist()),
        study["samples"].set_index("barcode")[["celltype", "subpop"]],
        folder,
    )


def _ecoli(folder: Path) -> Example:
    genes = pd.read_csv(folder / "gene_table.csv", index_col=0)
    names = genes["gene_name"].dropna().drop_duplicates(keep=False).to_dict()
    expression = pd.read_csv(folder / "log_tpm.csv", index_col=0).rename(names).T.round(3)
    samples = (
        pd.read_csv(folder / "sample_table.csv", index_col=0).rename_axis("sample").loc[expression.index]
    )
    listed = pd.read_csv(folder / "trn.csv")
    known = pd.DataFrame(
        {
            "regulator": listed["regulator"].str.split(";"),
            "target": listed["gene_id"].map(lambda gene: names.get(gene, gene)),
            "sign": listed["effect"].map({"+": 1, "-": -1}).fillna(0).astype(int),
        }
    ).explode("regulator")
    known["regulator"] = known["regulator"].replace({"h-NS": "hns", "ntrC": "glnG"})
    known = known[known["regulator"].isin(expression.columns) & (known["regulator"] != known["target"])]
    return Example(
        "Log TPM of E. coli in many conditions: PRECISE 1.0, Sastry et al. 2019, Nature Communications 10:5536. Its "
        "known edges draw on RegulonDB.",
        expression,
        samples,
        sorted(set(known["regulator"])),
        known.drop_duplicates(["regulator", "target"], ignore_index=True),
        str(folder.absolute() / "genome.fasta"),
        str(folder.absolute() / "genome.gff3"),
        genes["operon"].dropna().rename(names).rename_axis("gene").reset_index(),
    )


def _time_course(folder: Path) -> Example:
    with tarfile.open(folder / dream4.ARCHIVE) as archive:
        series, gold = (
            io.BytesIO(dream4.member(archive, "1", name)) for name in ("timeseries", "goldStandard")
        )
    levels = pd.read_csv(series, sep="\t")
    times = levels.pop("Time")
    samples = pd.DataFrame({"time": times, "series": "series " + (times == 0).cumsum().astype(str)})
    samples.index = pd.Index([f"S{number:03}" for number in range(1, len(levels) + 1)], name="sample")
    known = pd.read_csv(gold, sep="\t", names=["regulator", "target", "known"])
    return Example(
        "Ten simulated time series of the DREAM4 challenge's first network: Marbach et al. 2010, PNAS 107:6286.",
        levels.set_axis(samples.index),
        samples,
        levels.columns.tolist(),
        known.loc[known.pop("known") == 1].assign(sign=0).reset_index(drop=True),
    )


class Recipe(NamedTuple):
    make: Callable[[Path], Example]
    sources: tuple[Source, ...]


_HUMAN = (
    on_github(
        "vladUng/iCoExpNet",
        "d5a0eb51e66341dae999bbbd3d3f433b64f06e84",
        "data",
        {"TF_names_v_1.01.txt": "341c9da216f2e7d27c99d0fd9691acf446f0203efb109c375c4e265b3499b609"},
    ),
    on_github(
        "Akane-ogawa/decoupleR",
        "390e69c93c245a4640f04e3b9e12ee10daee5905",
        "data",
        {"collectri.csv": "f746151ef057e2520a5c5a4699c6056ce91e15be7b9e1bdfbeac9267f41c4839"},
    ),
)
_LEUKAEMIA = (
    on_github(
        "bioc/ALL",
        "d1302d636a8a44b7624167128bb5457a7732bdea",
        "data",
        {"ALL.rda": "ed394602065429adb06d2701924c91ee565921bfb4b0e85f80192767fcad51ae"},
    ),
    on_github(
        "bioc/annotate",
        "732426ec7698fb93b2aaa77cc2e79a1f8915a072",
        "data",
        {"hgu95All.rda": "fa1bb7d977c17aaed09db913cfba2713da3c04e67a264f0eeb827de86fa61c69"},
    ),
    on_github(
        "dhimmel/entrez-gene",
        "a7362748a34211e5df6f2d185bb3246279760546",
        "download",
        {"Homo_sapiens.gene_info.gz": "b63c9f3c7c0f78df1829b3a69baddd6d2b287ac8ae336b5023732ddd206d7105"},
    ),
)
_PBMC = on_github(
    "cran/fastTopics",
    "f7591191a36923d5afb1d49cbc067e3bcd4a1c4e",
    "data",
    {"pbmc_facs.RData": "90ae0879b8c7ba4d456f9a0d1be964213b0dda6788a7b05b48d867b9f76f2946"},
)
_ECOLI = on_github(
    "SBRG/pymodulon",
    "545219ad69a1d113269fe1836af257be88e81dc4",
    "src/pymodulon/data/ecoli",
    {
        "log_tpm.csv": "278c4e87539fcb85dc480c7899bee2fb00f840cab72c11a86b8c164e59dc2170",
        "sample_table.csv": "50068a6db1df0ca238d402d5884ba8eb25223d000cf2ea0808d406a84775e79e",
        "gene_table.csv": "81a08e7a946c7b6a7e6560227b626650d6138c8e180e8f744603744ae2c64aa6",
        "trn.csv": "1d45af447a1d110346c14fa60df601cf38f83d9eb023bdc94e5ddc4cefb0eeb8",
        "genome.fasta": "6b195feda4c66140f6762742eb8b30c2652f02b45878b174f5b00ef85ecc95d7",
        "genome.gff3": "3c0c7f1b8962978603e2597af9816cb9e93358828b608b6b551a58f152ebf6fc",
    },
)
RECIPES = {
    "leukaemia": Recipe(_leukaemia, (*_LEUKAEMIA, *_HUMAN)),
    "pbmc": Recipe(_pbmc, (_PBMC, *_HUMAN)),
    "ecoli": Recipe(_ecoli, (_ECOLI,)),
    "time-course": Recipe(_time_course, (dream4.EXPRESSION,)),
}


def make_example(name: str, data: PathLike | None) -> Example:
    folder = cache("examples") if data is None else Path(data)
    for source in RECIPES[name].sources:
        (source.fetch if data is None else source.check)(folder)
    return RECIPES[name].make(folder)
