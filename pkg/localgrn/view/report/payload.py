"""All the data of a page: a small index, and the blocks that it points into."""

from typing import Any

import numpy as np
import pandas as pd

from localgrn.analysis.contexts.annotations import Column, columns_of
from localgrn.analysis.traits import FDR
from localgrn.core.arrays import Ints
from localgrn.core.errors import Caution
from localgrn.core.spelling import spell
from localgrn.view.edge_table import axis_label, edge_table
from localgrn.view.palette import (
    CHANGE_COLOURS,
    COLOURS,
    GREY,
    MODULE_COLOURS,
    PATTERN_COLOURS,
    module_colour,
)
from localgrn.view.report import glossary
from localgrn.view.report.conditions import COVERED, MARKS_SHOWN, conditions_of, context_marks
from localgrn.view.report.contents import FEWEST_TARGETS, Contents
from localgrn.view.report.contexts import AllContexts, all_contexts
from localgrn.view.report.genes import gene_table
from localgrn.view.report.groupings import grouping_table
from localgrn.view.report.packing import Blocks, rounded
from localgrn.view.report.score_chart import score_chart
from localgrn.view.report.sheet import packed_samples
from localgrn.view.report.tracks import Tracks
from localgrn.view.report.words import for_readers, on_levels, unit_of

STUDY_GENES, STUDY_BYTES, GENOME_BYTES = 5000, 8_300_000, 23_000_000
"""The data's room in a page of 10 MB and in one of 25 MB."""
MOST_TESTS = 50_000
"""Of drivers or traits. Those that pass come first."""
_SLOPE_BITS = 10


def payload(contents: Contents) -> tuple[dict[str, Any], Blocks]:
    blocks, tracks, data = Blocks(), Tracks(contents.order), contents.data
    columns = [] if contents.sheet is None else columns_of(contents.sheet)
    genes, track_of = gene_table(contents, tracks)
    index = _about(contents) | _edges(contents, columns, track_of, tracks, blocks)
    index |= _findings(contents, tracks, blocks)
    index |= {
        "genes": blocks.table(genes),
        "samples": blocks.json(packed_samples(contents)),
        "scores": blocks.json(score_chart(contents.result, contents.selection)),
    }
    index["tracks"] = tracks.packed(blocks, STUDY_BYTES if data.n_measured <= STUDY_GENES else GENOME_BYTES)
    return index, blocks


def _about(contents: Contents) -> dict[str, Any]:
    result, data, edges = contents.result, contents.data, contents.selection.edges
    patterns = []
    if len(edges) and (result.contexts is not None or result.method.compares):
        words, colours = glossary.CHANGE_WORDS, CHANGE_COLOURS
        if result.contexts is None:
            counts = [(result.pairs.extra["change"][edges] == name).sum() for name in words]
        else:
            words, colours = glossary.PATTERN_WORDS, PATTERN_COLOURS
            counts = [(result.contexts.pattern[edges] == code).sum() for code in range(len(words))]
        patterns = [
            {
                "name": name,
                "help": glossary.in_units(help, result),
                "colour": colours[name],
                "count": int(count),
            }
            for (name, help), count in zip(words.items(), counts, strict=True)
        ]
    return {
        "title": contents.title,
        "directed": result.method.directed,
        "hasRegulators": data.regulators is not None,
        "compares": result.method.compares,
        "unit": unit_of(data),
        "nEdges": len(edges),
        "patterns": patterns,
        "onLevels": on_levels(data, bool(result.parameters.get("adjust"))),
        "onTested": data.courses and f"The scatter shows what was tested: {data.courses.tested}.",
        "oneLag": data.courses and data.courses.lasting(1).removeprefix("1"),
        "colours": {"list": COLOURS, "grey": GREY, "modules": [module_colour(0), *MODULE_COLOURS]},
        "notes": [
            [for_readers(spell(note)), isinstance(note, Caution)] for note in (*data.notes, *result.notes)
        ],
        "fewestTargets": FEWEST_TARGETS,
        "fdr": FDR,
    }


def _edges(
    contents: Contents, columns: list[Column], track_of: Ints, tracks: Tracks, blocks: Blocks
) -> dict[str, Any]:
    result, rows = contents.result, contents.rows
    table = edge_table(result, contents.selection, contents.places)
    table = table.drop(columns=["source", "target", "source_name", "target_name"], errors="ignore")
    if not contents.selection.passed.any():
        table = table.drop(
            columns=["pattern", "context", "context_q_value", "change", "group"], errors="ignore"
        )
    table = table.dropna(axis=1, how="all") if len(table) else table
    ends = contents.gene_of_row[np.array([result.pairs.source[rows], result.pairs.target[rows]])]
    table = table.assign(**_across_groups(contents, ends))

    contexts = all_contexts(contents.accounts, rows)
    marks = context_marks(contexts, columns)
    conditions = conditions_of(contexts, marks, columns, contents.data.shows_zeros, result.method.compares)
    x, y = _tested_tracks(contents, contexts, track_of, tracks)
    details = {
        "contexts": np.bincount(contexts.table["edge"], minlength=len(rows)),
        "division": contexts.division,
        "marks": marks.number,
    }
    if (
        contents.data.courses is not None or contents.data.n_activities
    ):  # Otherwise they are the genes' levels.
        details |= {"x": x, "y": y, "x_level": track_of[result.pairs.source[rows]]}
    return {
        "edgeColumns": [glossary.describe(str(name), result) for name in table],
        "edges": blocks.table(table.assign(source=ends[0], target=ends[1])),
        "edgeDetails": blocks.table(pd.DataFrame(details)),
        "contexts": blocks.table(_as_drawn(contexts.table, x, y, tracks)),
        "divisions": blocks.rows(contexts.groups[:, contents.order] + 1),
        "marks": blocks.table(marks.table.groupby(["set", "context"]).head(MARKS_SHOWN + 1))
        if columns
        else None,
        "conditions": blocks.table(conditions.table),
        "conditionEdges": blocks.table(conditions.edges),
        "conditionSamples": blocks.rows(np.packbits(conditions.members[:, contents.order], axis=1)),
        "groupings": blocks.table(grouping_table(contents, marks)),
        "covered": COVERED,
    }


def _tested_tracks(contents: Contents, contexts: AllContexts, track_of: Ints, tracks: Tracks) -> Ints:
    ends = np.array(contents.result.ends(contents.rows))
    if contents.data.courses is None:
        return np.asarray(track_of[ends])
    labels = [axis_label(contents.data, row) for row in np.unique(ends).tolist()]
    return np.asarray(tracks.add(contexts.values, labels)[contexts.ends])


def _as_drawn(contexts: pd.DataFrame, x: Ints, y: Ints, tracks: Tracks) -> pd.DataFrame:
    """Only a context with a sign has a line."""
    edges, has_line = contexts["edge"].to_numpy(), contexts["sign"].to_numpy() != 0
    return contexts.drop(columns=["edge", "r"]).assign(
        r_percent=np.rint(100 * contexts["r"]).astype(np.int64),
        slope=np.where(has_line, rounded(contexts["slope"].to_numpy(), _SLOPE_BITS), 0),
        x_centre=tracks.code_of(x[edges], contexts["x_centre"].to_numpy()) * has_line,
        y_centre=tracks.code_of(y[edges], contexts["y_centre"].to_numpy()) * has_line,
    )


def _across_groups(contents: Contents, ends: Ints) -> dict[str, Any]:
    """Each edge's status among the networks of a run with `by`, which list a pair in one direction."""
    if contents.siblings is None:
        return {}
    pairs, ids = contents.siblings.pairs, contents.genes.to_numpy()
    known = pd.Index([frozenset(pair) for pair in zip(pairs["source"], pairs["target"], strict=True)])
    places = known.get_indexer(pd.Index([frozenset(pair) for pair in zip(*ids[ends], strict=True)]))
    return {name: np.append(pairs[name].to_numpy(object), "")[places] for name in ("status", "holds_in")}


def _findings(contents: Contents, tracks: Tracks, blocks: Blocks) -> dict[str, Any]:
    result, modules, siblings = contents.result, contents.modules, contents.siblings
    labels = [f"Module {number} eigengene" for number in modules.table["module"]]
    eigengenes = tracks.add(modules.eigengenes, labels, in_input_order=True)

    def tests(table: pd.DataFrame | None) -> Any:
        if table is None:
            return None
        return blocks.table(
            table.sort_values("q_value", kind="stable").head(MOST_TESTS).drop(columns="p_value")
        )

    return {
        "modules": blocks.table(modules.table.assign(eigengene=eigengenes)),
        "traits": tests(modules.traits),
        "drivers": tests(contents.drivers),
        "mostTests": MOST_TESTS,
        "driverNotes": list(contents.driver_notes.items()),
        "noActivity": contents.activities if isinstance(contents.activities, str) else None,
        "rewired": blocks.table(contents.rewired),
        "siblings": siblings
        and {
            "by": siblings.by,
            "own": siblings.own,
            "networks": blocks.table(siblings.networks),
            "pairs": blocks.table(siblings.pairs),
            "columns": [glossary.describe(name, result) for name in ("sign", "status", "holds_in")],
        },
    }
