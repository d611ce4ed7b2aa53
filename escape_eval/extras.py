"""Optional libraries."""

from importlib.util import find_spec

from levels.errors import UserError


def require_extra(extra: str, module: str, purpose: str) -> None:
    if find_spec(module) is None:
        raise UserError(f'{purpose} needs {module}: run `pip install ".[{extra}]"` in the clone')
