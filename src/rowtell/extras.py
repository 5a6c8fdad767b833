"""The guard at the door of each optional extra."""

from importlib.util import find_spec

from rowtell.errors import OptionError


def require(extra: str, *modules: str) -> None:
    """Stop with the install command unless every module can be imported."""
    for module in modules:
        if find_spec(module) is None:
            raise OptionError(f'This needs {module}. In a Rowtell checkout, run: pip install ".[{extra}]"')
