"""Fills in the templates of pages, escaping every value."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from minder.view.glossary import GLOSSARY

_ENVIRONMENT = Environment(
    loader=PackageLoader("minder.view", "assets"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _asset(name: str) -> Markup:
    """One of the package's own scripts or styles, as it is."""
    return Markup(files("minder.view").joinpath("assets", name).read_text(encoding="utf-8"))


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(asset=_asset, glossary=GLOSSARY, **values)
