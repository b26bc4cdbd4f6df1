"""What a report calls the input."""

import json
from pathlib import Path
from typing import Any

from localgrn.io.expression.matrix import ATTRS_KEY
from localgrn.io.files import is_path

_COMMON_STEMS = {"expression", "counts", "matrix", "data", "tpm", "filtered_feature_bc_matrix"}
_NAMELESS = {"expression_data", "stdin"}
"""Galaxy's link to a dataset, and a pipe."""


def input_name(x: Any) -> dict[str, str]:
    """As a parameter of the result: the file's name, with its folder's if that says more. Never a whole path."""
    if not is_path(x):
        attrs = getattr(x, "attrs", None)
        x = json.loads(attrs.get(ATTRS_KEY, "{}")).get("name", "") if isinstance(attrs, dict) else ""
        if not Path(x).suffix:
            return {}
    path = Path(str(x))
    if path.name in _NAMELESS or path.name.isdigit() or path.name in ("", ".."):
        return {}
    is_common = path.name.partition(".")[0].lower() in _COMMON_STEMS
    is_telling = path.parent.name not in ("", "..", "~", Path.home().name)
    return {"input": f"{path.parent.name}/{path.name}" if is_common and is_telling else path.name}
