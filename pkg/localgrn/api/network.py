"""The network that every method returns: a front to the layers below, which it imports when they are needed."""

import copy
import json
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

from localgrn.api.choosing import chosen_genes, filtered, finder_of, row_of
from localgrn.api.results.tree import ModelTree
from localgrn.api.verb import VERBS, FromFiles, Saves, verb
from localgrn.core.errors import InputError, counted, some
from localgrn.core.method import Test
from localgrn.core.options import TABLES, Kind, Option, PathLike
from localgrn.core.settings import PATTERNS, Expression, Fdr, Force, Output, Samples, ThreadCount
from localgrn.core.spelling import spell
from localgrn.io.export.formats import FORMATS
from localgrn.io.files import check_file, whole_stream
from localgrn.io.result_folder import write_folder
from localgrn.methods.registry import stored_record

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from localgrn.analysis.contexts.accounts import Accounts
    from localgrn.api.results.explanation import Explanation
    from localgrn.core.arrays import Ints
    from localgrn.core.dataset import Dataset
    from localgrn.core.result import Cut, Result
    from localgrn.engine.selection import Selection
    from localgrn.view.report.contents import Siblings

EDGES_DISPLAYED = 10
Truth = Annotated[Any, Option("Known edges", Kind.EDGES, formats=f"{TABLES},sif", section="")]
_DIRECT = Option("Direct edges only", section="", shell_name="direct/--no-direct")
_PATTERN = Option(
    "Patterns",
    choices=PATTERNS,
    many=True,
    section="",
)


class Network(FromFiles):
    """Edges between genes, with the data and scores behind them. The methods and `load` make one.

    Attributes
    ----------
    edges : DataFrame
        One edge a row, strongest first. An undirected edge appears once.
    candidates : DataFrame
        Each gene's strongest pairs, whether or not they passed the cut.
    method : str
        Such as infer or pearson.
    directed : bool
        Whether an edge points from its source to its target.
    genes, regulators : list of str
        Those that were scored. `regulators` is None if any gene could be a source.
    data : Dataset
        The matrix as the method saw it: transformed, and without the dropped genes.
    summary : str
        What was read, dropped and found.
    info : dict
        The content of run.json.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
    >>> net.method, net.directed, len(net.genes)
    ('infer', True, 30)
    """

    def __init__(
        self, result: "Result", cut: "Cut", selection: "Selection", threads: int | None = None
    ) -> None:
        self.result, self.criteria, self.selection = result, cut, selection
        self._threads = threads
        self._own_accounts: Accounts | None = None
        self._siblings: Callable[[], Siblings] | None = None

    def _on(self, threads: int | None) -> "Network":
        """The same network, whose work takes so many threads."""
        if threads is None:
            return self
        limited = copy.copy(self)
        limited._threads = threads
        return limited

    @property
    def method(self) -> str:
        return self.result.method.name

    @property
    def directed(self) -> bool:
        return self.result.method.directed

    @property
    def data(self) -> "Dataset":
        return self.result.data

    @property
    def genes(self) -> list[str]:
        return self.data.genes[: self.data.n_measured]

    @property
    def regulators(self) -> list[str] | None:
        rows = self.data.regulators
        return None if rows is None else list(dict.fromkeys(self.data.genes[row] for row in rows))

    @cached_property
    def edges(self) -> "pd.DataFrame":
        from localgrn.view.edge_table import edge_table

        return edge_table(
            self.result, self.selection, slice(None) if self.criteria.keep_all else self.selection.passed
        )

    @cached_property
    def candidates(self) -> "pd.DataFrame":
        from localgrn.view.edge_table import edge_table

        return edge_table(self.result, self.selection)

    @cached_property
    def _summary(self) -> str:
        from localgrn.view.summary import summarise

        return "\n".join(summarise(self.result, self.criteria, self.selection, self._rewired))

    @property
    def summary(self) -> str:
        return spell(self._summary)

    @cached_property
    def _rewired(self) -> "pd.DataFrame | None":
        if not self.result.method.compares:
            return None
        from localgrn.analysis.rewired_regulators import rewired_regulators

        return rewired_regulators(self.result, self.selection.edges, self._threads)

    @property
    def info(self) -> dict[str, Any]:
        from localgrn.io.result_file import run_record

        return run_record(self.result, self.criteria, len(self.edges), self.summary.split("\n"))

    @property
    def _scope(self) -> dict[str, Any]:
        """Which pairs could have been edges."""
        return {"directed": self.directed, "genes": list(self.data.label_of), "regulators": self.regulators}

    @property
    def _unmeasured(self) -> list[str]:
        """A prior's regulators that are known by their activity alone."""
        return list(self.data.label_of)[self.data.n_measured :]

    @property
    def _prior(self) -> "pd.DataFrame | None":
        import pandas as pd

        if (given := self.result.prior) is None:
            return None
        return pd.DataFrame(
            {end: pd.Index(self.data.genes).take(rows) for end, rows in given.columns().items()}
        )

    def __repr__(self) -> str:
        return f"<{self.result.method.title} network>\n{self.summary}"

    def _repr_html_(self) -> str:
        from localgrn.view.displays import as_html

        more = f"The strongest {EDGES_DISPLAYED} edges:" if len(self.edges) > EDGES_DISPLAYED else ""
        return as_html(self.summary, more, self.edges.head(EDGES_DISPLAYED))

    @verb(r_name="cut.localgrn_network", saves=Saves(folder=True, help="The new result's folder."))
    def cut(
        self,
        fdr: Annotated[float | None, Option("False discovery rate", above=0, high=1)] = None,
        *,
        per_gene: Annotated[int | None, Option("Partners of each gene", low=0, section="")] = None,
        min_score: Annotated[float | None, Option("Least score")] = None,
        truth: Truth = None,
        precision: Annotated[float | None, Option("Precision", above=0, high=1)] = None,
        recall: Annotated[float | None, Option("Recall", above=0, high=1)] = None,
        direct: Annotated[bool | None, _DIRECT] = None,
        top: Annotated[int | None, Option("Strongest edges to keep", low=0, section="")] = None,
        genes: Annotated[Any, Option("Edges of these genes", Kind.GENES, section="")] = None,
        pattern: Annotated[str | Iterable[str] | None, _PATTERN] = None,
        sign: Annotated[int | None, Option("Sign", low=-1, high=1, section="")] = None,
        threads: ThreadCount = None,
    ) -> "Network":
        """Cut a network again from its stored scores, with no refit.

        What is not given stays as it was, so cuts can be chained.

        Parameters
        ----------
        fdr : float, optional
            A false discovery rate, looser or tighter than this network's.
        per_gene : int, optional
            A limit on each gene's partners, at most that of the run.
        min_score : float, optional
            Keep the edges that score at least this, whatever their q-value.
        truth : DataFrame or path, optional
            Known edges: a regulator and a target on each row.
        precision : float, optional
            Keep as many edges as possible while this share of them is known.
        recall : float, optional
            Keep as few edges as hold this share of the known ones.
        direct : bool, optional
            Keep only the direct edges of `infer`, or else every dependence. A cut by known edges starts from every
            dependence, unless this is given.
        top : int, optional
            Of the edges that pass all the rest, keep this many strongest. 0 sets no limit.
        genes : str, list of str or path, optional
            Keep the edges that have one of these genes at either end.
        pattern : str or list of str, optional
            Keep the edges with one of these patterns.
        sign : int, optional
            1 keeps the positive edges, -1 the negative ones, and 0 both.
        threads : int, optional
            By default, as many as the run had, or the cores that this process may use.

        Returns
        -------
        Network
            A new one, with the other cut.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> len(net.cut(min_score=net.edges["score"][4]).edges)
        5
        >>> net.cut(sign=-1, top=3).edges["sign"].tolist()
        [-1, -1, -1]
        """
        from localgrn.analysis.metrics import threshold_for
        from localgrn.view.summary import unresolved

        rules = {"fdr": fdr, "min_score": min_score, "precision": precision, "recall": recall}
        given = [f"`{name}=`" for name, value in rules.items() if value is not None]
        if len(given) > 1:
            raise InputError(f"Cut by one thing at a time, not by {' and '.join(given)}.")
        if (truth is None) != (precision is None and recall is None):
            raise InputError("`truth=` goes together with a `precision=` or a `recall=` to reach. Give both.")
        if fdr is not None and self.result.method.test is Test.FIXED:
            raise InputError(
                f"This network has no false discovery rate. {self.result.method.rule} Cut by `min_score=` instead."
            )
        if truth is not None and direct is None:
            direct = False  # Known edges are a better judge than the competition.
        cut = filtered(self.result, self.criteria, direct, top, genes, pattern, sign)
        if per_gene is not None:
            cut, kept = replace(cut, per_gene=per_gene or None), self.result.kept_per_gene
            if kept is not None and kept < min(per_gene or math.inf, len(self.genes) - 1):
                raise InputError(
                    f"The run kept {kept} partners for each gene. Run it again with `per_gene={per_gene}`."
                )
        threads = threads or self._threads
        if truth is not None:
            ranking = replace(cut, min_score=-math.inf, top=None)
            pairs = (cut_result if cut.patterns or cut.sign else _network)(
                self.result, ranking, threads
            ).edges
            more = "give `direct=False`" if cut.direct else "rerun with `keep_all=True`"
            min_score = threshold_for(
                pairs,
                truth,
                **self._scope,
                finder=finder_of(self.data),
                given=self._prior,
                unmeasured=self._unmeasured,
                precision=precision,
                recall=recall,
                more=more,
            )
        if given:
            cut = replace(cut, fdr=fdr or cut.fdr, min_score=min_score)
        network = cut_result(self.result, cut, threads)
        if message := unresolved(cut, network.selection):
            raise InputError(f"{message} Cut at that rate, or run the method again with `fdr={cut.fdr:g}`.")
        return network

    @verb(r_name="model_tree", figure_flag="figure", plotted_by=VERBS["ModelTree.plot"])
    def tree(self, gene: Annotated[str, Option("Gene", Kind.GENE, section="")]) -> ModelTree:
        """Fit a gene's model tree again. It prints as rules.

        Parameters
        ----------
        gene : str
            As it is written in the edge table.

        Returns
        -------
        ModelTree
            It can predict and plot.

        References
        ----------
        .. [1] Nepomuceno-Chamorro et al. (2010), BMC Bioinformatics 11:517.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> net.tree("G01").target
        'G01'
        """
        from localgrn.methods.regnet.rules import fit_model_tree

        data = self.data.measured()
        if not len(data.sources):
            raise InputError("No regulator of this network was measured, so it has no model trees.")
        if (row := row_of(self.data, gene)) >= data.n_measured:
            raise InputError(f"{gene} is an activity, and has no model tree. Name a measured gene.")
        return ModelTree(**vars(fit_model_tree(data, row, self.result.method.published)))

    def _sheet(self, samples: Any) -> "pd.DataFrame | None":
        from localgrn.analysis.contexts.annotations import sheet_for

        return sheet_for(self.data, samples, self.result.parameters.get("replicates"))

    @property
    def _family(self) -> "Ints":
        from localgrn.analysis.contexts.edges import family_of

        return family_of(self.result, self.criteria, self.selection)

    def _accounts(self, sheet: "pd.DataFrame | None") -> "Accounts":
        """With another sheet than the run's, or untested patterns, the contexts are tested anew."""
        from localgrn.analysis.contexts.accounts import Accounts, RewiringAccounts
        from localgrn.analysis.contexts.edges import with_contexts, with_sheet

        if self.result.method.compares:
            passed = self.selection.significant
            return RewiringAccounts(self.result, self.selection.rows[passed], self.selection.q_values[passed])
        result = with_sheet(self.result, sheet)
        if result is not self.result:
            return Accounts(with_contexts(result, self._family, self._threads))
        self._own_accounts = self._own_accounts or Accounts(
            with_contexts(result, self._family, self._threads)
        )
        return self._own_accounts

    @verb(
        saves=Saves(
            folder=True, help="Write the tables and the scatter here.", required=False, with_figure=True
        )
    )
    def explain(
        self,
        first: Annotated[str, Option("First gene", Kind.GENE, section="")],
        second: Annotated[str, Option("Second gene", Kind.GENE, section="")],
        samples: Samples = None,
        *,
        fdr: Annotated[float, Option("False discovery rate", above=0, high=1)] = 0.05,
        colour_by: Annotated[str | None, Option("Colour the samples by", section="")] = None,
        threads: ThreadCount = None,
    ) -> "Explanation":
        """Say in which samples two genes are related, whether or not they have an edge.

        Parameters
        ----------
        first : str
            A gene, as it is written in the edge table.
        second : str
            The other gene.
        samples : DataFrame or path, optional
            A sample sheet. By default, the one that the run was given.
        fdr : float
            List the conditions up to this q-value.
        colour_by : str, optional
            A column of the sample sheet to colour the scatter by. By default, the contexts.
        threads : int, optional
            By default, as many as the run had, or the cores that this process may use.

        Returns
        -------
        Explanation
            The pair's contexts, their samples, and the conditions that mark them.

        References
        ----------
        .. [1] Zhang et al. (2012), PLoS ONE 7(7):e40918.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> net.explain(net.edges["source"][0], net.edges["target"][0]).is_edge
        True
        """
        from localgrn.api.results.explanation import Explanation

        genes, sheet = (row_of(self.data, first), row_of(self.data, second)), self._sheet(samples)
        accounts = self._on(threads)._accounts(sheet)
        return Explanation(self.result, self.selection, accounts, genes, sheet, fdr, colour_by)

    @verb(
        r_name="assign_samples",
        saves=Saves(folder=False, help="Write every sample's context here.", required=False),
    )
    def assign(
        self,
        first: Annotated[str, Option("First gene", Kind.GENE, section="")],
        second: Annotated[str, Option("Second gene", Kind.GENE, section="")],
        new_samples: Expression,
        samples: Samples = None,
    ) -> "pd.DataFrame":
        """Place new samples in the contexts of a pair of genes.

        Parameters
        ----------
        first : str
            A gene, as it is written in the edge table.
        second : str
            The other gene.
        new_samples : DataFrame, AnnData or path
            Their expression, as the run's own was given.
        samples : DataFrame or path, optional
            The new samples' sheet. Without it, a context that a sheet names is told by its marker genes.

        Returns
        -------
        DataFrame
            Each sample with its context's number, rule and sign. The number is 0 if it cannot be placed.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(30, 100)
        >>> net = lg.infer(made.expression[:90], progress=False)
        >>> net.assign(net.edges["source"][0], net.edges["target"][0], made.expression[90:])["rule"][0]
        'all samples'
        """
        why = self.explain(first, second)
        numbers = why.assign(new_samples, samples)
        placed = numbers.set_axis(numbers.index.to_flat_index()).rename_axis("sample").reset_index()
        table = placed.merge(why.contexts[["context", "rule", "sign"]], how="left")
        return table.fillna({"rule": "none", "sign": 0}).astype({"sign": "int64"})

    @verb(
        r_name="edge_conditions",
        saves=Saves(folder=False, help="Write every value's edges here.", required=False),
    )
    def conditions(
        self, samples: Samples = None, *, fdr: Fdr = 0.05, threads: ThreadCount = None
    ) -> "pd.DataFrame":
        """List the edges that hold under each value in the sample sheet, and differ from the other samples.

        Parameters
        ----------
        samples : DataFrame or path, optional
            A sample sheet. By default, the one that the run was given.
        fdr : float
            The false discovery rate over all edges and values.
        threads : int, optional
            By default, as many as the run had, or the cores that this process may use.

        Returns
        -------
        DataFrame
            A row for each value and edge, with r and the slope on both sides.

        References
        ----------
        .. [1] Benjamini and Hochberg (1995), Journal of the Royal Statistical Society B 57:289-300.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(20, 200, conditional=0.5)
        >>> net = lg.dbomm(made.expression, samples=made.samples, progress=False)
        >>> net.conditions()["column"][0]
        'treatment'
        """
        from localgrn.analysis.contexts.conditions import conditions_of
        from localgrn.analysis.contexts.edges import divisions_of, with_sheet

        if (sheet := self._sheet(samples)) is None:
            raise InputError("This network has no sample sheet. Give one with `samples=`.")
        if self.result.method.compares:
            raise InputError(
                "These edges were chosen because they differ between groups, so they cannot be tested for that again. "
                "Their own table has each group's r and slope."
            )
        result = with_sheet(self.result, sheet)
        table = conditions_of(
            result, divisions_of(result), self._family, self.selection.edges, fdr, threads or self._threads
        )
        return self.data.named(table, "source", "target")

    @verb(
        r_name="sample_groupings",
        saves=Saves(folder=False, help="Write the whole table here.", required=False),
    )
    def groupings(self, *, threads: ThreadCount = None) -> "pd.DataFrame":
        """Describe each group of samples that is the context of some edges.

        Parameters
        ----------
        threads : int, optional
            By default, as many as the run had, or the cores that this process may use.

        Returns
        -------
        DataFrame
            A row for each, with its edges, the conditions and genes that mark it, and its samples.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(20, 200, conditional=0.5)
        >>> net = lg.infer(made.expression, samples=made.samples, progress=False)
        >>> net.groupings()["grouping"][0]
        'treatment = control'
        """
        from localgrn.analysis.contexts.shared import shared_groupings

        accounts = self._on(threads)._accounts(None)
        if accounts.result.contexts is None:
            raise InputError(
                f"The edges of {self.result.method.title} have no contexts. Run `infer`, `regnet` or `dbomm`."
            )
        return shared_groupings(accounts.divisions, accounts.result.contexts, self.selection.edges)

    @verb(
        command="rewired-regulators",
        saves=Saves(folder=False, help="Write the whole table here.", required=False),
    )
    def rewired_regulators(self, *, threads: ThreadCount = None) -> "pd.DataFrame":
        """Rank the regulators of a rewiring result by how much of their regulon changes.

        Parameters
        ----------
        threads : int, optional
            By default, as many as the run had, or the cores that this process may use.

        Returns
        -------
        DataFrame
            Each one's rewired edges, by kind and as a share of the genes that it is related to in any group.

        Examples
        --------
        >>> import localgrn as lg
        >>> made = lg.simulate(30, 200, conditional=0.3)
        >>> net = lg.rewiring(made.expression, samples=made.samples, by="treatment", progress=False)
        >>> int(net.rewired_regulators()["changed"].sum()) == 2 * len(net.edges)
        True
        """
        if (table := self._on(threads)._rewired) is None:
            raise InputError(f"This network is from {self.result.method.title}. Give a result of `rewiring`.")
        return table.copy()

    @verb(command=None, r_name="plot.localgrn_network")
    def plot(
        self,
        most_genes: Annotated[int, Option("Most genes", low=2, high=1000)] = 200,
        most_edges: Annotated[int, Option("Most edges", low=1)] = 600,
        genes: Annotated[Any, Option("Genes to draw", Kind.GENES)] = None,
    ) -> "Figure":
        """Draw the strongest edges, coloured by pattern, and their genes, coloured by module.

        Parameters
        ----------
        most_genes : int
            Draw at most this many genes.
        most_edges : int
            Draw at most this many edges.
        genes : str, list of str or path, optional
            Draw only these genes and their neighbours.

        Returns
        -------
        matplotlib.figure.Figure
            It is not registered with pyplot.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> net.plot(most_edges=20).savefig("network.png")
        """
        from localgrn.analysis.modules import modules_of
        from localgrn.view.edge_table import labelled
        from localgrn.view.layout import around, lay_out
        from localgrn.view.network_figure import network_figure

        if self.edges.empty:
            raise InputError("The network has no edges to draw. Loosen its cut.")
        chosen = list(self.criteria.genes) if genes is None else chosen_genes(self.data, genes)
        edges = self.edges if genes is None else around(self.edges, chosen)
        if edges.empty:
            raise InputError(
                f"No edge has {some(chosen)} at either end. Loosen the cut, or choose other genes."
            )
        chosen = [self.data.label_of[gene] for gene in chosen]
        modules = modules_of(self.edges).genes.set_index("gene")["module"].rename(self.data.label_of)
        drawing = lay_out(labelled(edges, self.data), modules, most_genes, most_edges, chosen)
        part = f"the strongest {len(drawing.edges):,} of " * (len(drawing.edges) < len(edges))
        place = f" around {some(chosen, 3)}" if chosen else ""
        title = f"{self.result.method.title}: {part}{counted(len(edges), 'edge')}{place}"
        return network_figure(drawing, self.directed, title)

    @verb(r_name="write_report", default_output="report.html")
    def report(
        self,
        path: Output,
        samples: Samples = None,
        force: Force = False,
        *,
        title: Annotated[str | None, Option("Title", section="")] = None,
        by: Annotated[
            str | Iterable[str] | None, Option("Columns to find drivers of", many=True, section="")
        ] = None,
        threads: ThreadCount = None,
    ) -> None:
        """Write a network's report again, with the modules and regulators tested against the sample sheet.

        Parameters
        ----------
        path : path
            The page to write.
        samples : DataFrame or path, optional
            A sample sheet. By default, the one that the run was given.
        force : bool
            Replace earlier output.
        title : str, optional
            The page's title. By default it names the input.
        by : str or list of str, optional
            The columns of the sample sheet whose drivers are sought. By default, all that can be tested.
        threads : int, optional
            By default, as many as the run had, or the cores that this process may use.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> net.report("report.html", title="A simulated network")
        """
        check_file(path, force, is_report=True)
        page = self._on(threads)._page(samples, title=title, tests=True, by=by)
        with whole_stream(path) as stream:
            stream.write(page)

    def _page(self, samples: Any = None, **asked: Any) -> bytes:
        from localgrn.api.reporting import page_of

        accounts = self._accounts(sheet := self._sheet(samples))
        selection = self.selection if accounts.result is self.result else None
        siblings = None if self._siblings is None else self._siblings()
        return page_of(accounts, self.criteria, selection, sheet, self._rewired, siblings, **asked)

    def score_matrix(self) -> "pd.DataFrame":
        """Give the kept scores as a matrix. A run with `keep_all=True` fills it.

        Returns
        -------
        DataFrame
            Sources x targets, with NaN for the other pairs.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> net.score_matrix().shape
        (30, 30)
        """
        from localgrn.io.export.edges import score_matrix

        return score_matrix(self.candidates, **self._scope)

    def to_networkx(self) -> Any:
        """Give a graph of all the genes, with the edges' columns as attributes.

        Returns
        -------
        networkx.Graph
            A DiGraph if the network is directed.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> net.to_networkx().number_of_nodes()
        30
        """
        from localgrn.io.export.edges import to_networkx

        return to_networkx(self.edges, **self._scope)

    @verb(command=None, r_name=None)
    def export(
        self,
        path: Output,
        format: Annotated[str | None, Option("Format", choices=FORMATS, section="")] = None,
        force: Force = False,
    ) -> None:
        """Write a network's edges for another program.

        Parameters
        ----------
        path : path
            The file to write.
        format : str, optional
            By default, what the file's ending names.
        force : bool
            Replace earlier output.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> net.export("network.graphml")
        """
        from localgrn.io.export.edges import write_export

        check_file(path, force)
        edges = self.candidates if format == "matrix" else self.edges
        write_export(
            edges, path, format, **self._scope, about={"method": self.method, "summary": self.summary}
        )

    @verb(command=None, r_name="save_network")
    def save(self, folder: Output, force: Force = False) -> None:
        """Save a network as edges.tsv, run.json, network.npz and report.html.

        Parameters
        ----------
        folder : path
            Where to write.
        force : bool
            Replace a finished result.

        Examples
        --------
        >>> import localgrn as lg
        >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
        >>> net.save("result")
        """
        from localgrn.io.export.text import write_table
        from localgrn.io.result_file import write_network

        record = json.dumps(self.info, indent=2, ensure_ascii=False) + "\n"
        writers = {
            "network.npz": lambda path: write_network(path, self.result, self.criteria),
            "edges.tsv": lambda path: write_table(self.edges, path),
            "report.html": lambda path: path.write_bytes(self._page()),
            "run.json": lambda path: path.write_text(record, encoding="utf-8"),
        }
        write_folder(folder, writers, force)


def _network(result: "Result", cut: "Cut", n_threads: int | None = None) -> Network:
    from localgrn.engine.selection import narrowed, select_pairs

    return Network(result, cut, narrowed(result, cut, select_pairs(result, cut)), n_threads)


def cut_result(result: "Result", cut: "Cut", n_threads: int | None = None) -> Network:
    """Pick a result's edges, and test their contexts."""
    from localgrn.analysis.contexts.edges import family_of, with_contexts
    from localgrn.engine.selection import narrowed, select_pairs

    selection = select_pairs(result, cut)
    result = with_contexts(result, family_of(result, cut, selection), n_threads)
    return Network(result, cut, narrowed(result, cut, selection), n_threads)


@verb(command=None, r_name="load_network")
def load(path: Annotated[PathLike, Option("Result", Kind.FILE)]) -> Network:
    """Open a saved network.

    Parameters
    ----------
    path : path
        Its folder, or its network.npz.

    Returns
    -------
    Network
        The edges, with the data and scores behind them.

    Examples
    --------
    >>> import localgrn as lg
    >>> net = lg.infer(lg.simulate(30, 100).expression, progress=False)
    >>> net.save("result")
    >>> lg.load("result").edges.equals(net.edges)
    True
    """
    from localgrn.io.result_file import read_network

    return _network(*read_network(path, stored_record))
