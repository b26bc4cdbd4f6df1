"""Ontologies, as OBO."""

from io import StringIO
from typing import Any

from localgrn.core.errors import InputError
from localgrn.core.options import PathLike
from localgrn.io.tables.sources import open_text


def read_ontology(path: PathLike) -> Any:
    import obonet

    with open_text(path) as lines:
        text = StringIO("".join(lines))
    try:
        graph = obonet.read_obo(text)
    except (ValueError, KeyError) as error:
        raise InputError(
            f"{path} is not an OBO file ({str(error).strip()[:120]}). Give one such as go-basic.obo."
        ) from error
    if not graph:
        raise InputError(f"{path} holds no [Term]. Give an OBO file such as go-basic.obo.")
    return graph
