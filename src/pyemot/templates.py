"""Renders the template files that lie beside the code that uses them."""

from functools import cache

import jinja2


def render(name: str, /, **values: object) -> str:
    """Render a file named from the package's root, such as `wordmath/prompts/reason.jinja`.

    A missing value is an error. Values are escaped in `.html` templates only.
    """
    return _environment().get_template(name).render(values).strip()


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("pyemot", "."),
        undefined=jinja2.StrictUndefined,
        autoescape=jinja2.select_autoescape(["html"]),
        trim_blocks=True,
        lstrip_blocks=True,
    )
