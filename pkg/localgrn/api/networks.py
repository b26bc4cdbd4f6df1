"""One network for each group of samples, from `infer` with `by`."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from localgrn.api.network import Network
from localgrn.api.verb import FromFiles
from localgrn.core.errors import InputError, counted, some
from localgrn.core.options import PathLike
from localgrn.core.spelling import spell
from localgrn.io.files import check_files, check_result_folder, protecting, write_files
from localgrn.io.ownership import GROUP_FILES

if TYPE_CHECKING:
    import pandas as pd

    from localgrn.view.report.contents import Siblings

_LONGEST_FOLDER = 60


class Networks(FromFiles, Mapping[str, Network]):
    """A mapping from each value of a column to its Network. All have the same genes and scale.

    Attributes
    ----------
    by : str
        The column.
    edges : DataFrame
        Each pair that any network lists, with its `status` (shared, specific, exclusive or unclear), the `q_value` of
        a difference between the groups, where it holds, and each group's r.
    skipped : dict
        The values that have no network, each with the reason.
    summary : str
        What was read and found.

    Examples
    --------
    >>> import localgrn as lg
    >>> made = lg.simulate(30, 200, conditional=0.3)
    >>> nets = lg.infer(made.expression, samples=made.samples, by="treatment", progress=False)
    >>> list(nets), "specific" in set(nets.edges["status"])
    (['control', 'treated'], True)
    """

    def __init__(
        self, networks: Mapping[str, Network], by: str, skipped: dict[str, str], notes: list[str]
    ) -> None:
        self._networks, self.by, self.skipped, self.notes = dict(networks), by, skipped, notes
        for value, network in self._networks.items():
            network._siblings = partial(self._as_seen_by, value)

    def __getitem__(self, value: object) -> Network:
        from localgrn.io.tables.names import as_id

        if (name := as_id(value)) in self._networks:
            return self._networks[name]
        why = f"it has {self.skipped[name]}" if name in self.skipped else f"there are {some(self, 20)}"
        raise KeyError(f"{name} has no network: {why}.")

    def __iter__(self) -> Iterator[str]:
        return iter(self._networks)

    def __len__(self) -> int:
        return len(self._networks)

    @cached_property
    def _compared(self) -> "tuple[pd.DataFrame, list[str]]":
        from localgrn.analysis.sharing import sharing_table
        from localgrn.engine.threads import serial_blas

        found = {value: (network.result, network.selection.edges) for value, network in self.items()}
        with serial_blas():
            return sharing_table(found, self.by, next(iter(self.values())).criteria.fdr)

    @property
    def edges(self) -> "pd.DataFrame":
        return self._compared[0]

    @property
    def summary(self) -> str:
        from localgrn.view.summary import what_was_read

        datasets, (table, remarks) = [network.data for network in self.values()], self._compared
        common = [note for note in datasets[0].notes if all(note in data.notes for data in datasets)]
        lines = [what_was_read(datasets[0]), *common, *self.notes]
        lines.append(
            f"One network for each {self.by}, on the same {counted(datasets[0].n_measured, 'gene')}:"
        )
        lines += [
            f"  {value}: {counted(len(network.selection.edges), 'edge')} from {network.data.size_in_words}"
            + ", since no pair stood out from chance" * (not network.selection.significant.any())
            for value, network in self.items()
        ]
        lines += [f"  {value}: none, with {reason}" for value, reason in self.skipped.items()]
        counts = table["status"].value_counts().get
        if len(self) > 1 and len(table):
            lines.append(
                f"Of their {counted(len(table), 'pair')}, {counts('shared', 0):,} are shared and "
                f"{counts('specific', 0):,} specific. {counts('exclusive', 0):,} are exclusive, since only one group "
                f"has both genes, and {counts('unclear', 0):,} unclear: seen in one group, but not surely different in "
                "the others."
            )
        return spell("\n".join([*lines, *remarks]))

    def _as_seen_by(self, own: str) -> "Siblings":
        """For that network's report."""
        import pandas as pd

        from localgrn.view.report.contents import Siblings

        rows = [
            (value, network.data.n_cells or len(network.data.samples), len(network.selection.edges), "")
            for value, network in self.items()
        ]
        rows += [(value, 0, 0, reason) for value, reason in self.skipped.items()]
        return Siblings(
            self.by, own, pd.DataFrame(rows, columns=["value", "samples", "edges", "skipped"]), self.edges
        )

    def __repr__(self) -> str:
        return f"<infer networks by {self.by}>\n{self.summary}"

    def _folders(self) -> dict[str, str]:
        """Names that any file system takes, and tells apart."""
        folders: dict[str, str] = {}
        for value in self:
            name = stem = re.sub(r"[^\w+-]+", "_", value).strip("_-")[:_LONGEST_FOLDER] or "group"
            while name.lower() in map(str.lower, folders.values()):
                name = f"{stem}_{len(folders) + 1}" if name == stem else f"{name}_"
            folders[value] = name
        return folders

    def save(self, folder: PathLike, force: bool = False) -> None:
        """Write comparison.tsv, networks.tsv, and a result's folder for each network.

        Parameters
        ----------
        folder : path
            Where to write.
        force : bool
            Replace earlier output.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(30, 200)
        >>> lg.infer(made.expression, samples=made.samples, by="treatment", progress=False).save("by-treatment")
        >>> lg.load("by-treatment/control").method
        'infer'
        """
        import pandas as pd

        from localgrn.io.export.text import write_table

        folders = self._folders()
        rows: list[tuple[object, ...]] = [
            (value, folders[value], network.info["n_samples"], len(network.edges), "")
            for value, network in self.items()
        ]
        rows += [(value, "", None, None, reason) for value, reason in self.skipped.items()]
        index = pd.DataFrame(
            rows, columns=["value", "folder", "n_samples", "n_edges", "skipped"], dtype=object
        )
        comparison, listing = GROUP_FILES
        with protecting(self._inputs):
            check_files(folder, GROUP_FILES, force)
            for name in folders.values():
                check_result_folder(Path(folder, name), force)
            for value, name in folders.items():
                self[value].save(Path(folder, name), force)
            writers = {
                comparison: lambda path: write_table(self.edges, path),
                listing: lambda path: write_table(index, path),
            }
            write_files(folder, writers, force)


def check_not_several(given: object) -> None:
    if isinstance(given, Networks):
        raise InputError(f"These are networks by {given.by}. Give one of them: {some(given, 20)}.")


def check_network(given: object) -> None:
    check_not_several(given)
    if not isinstance(given, Network):
        raise InputError(f"`network=` must be a Network, not {type(given).__name__}. Load a saved one first.")
