"""The settings that every HTML page is rendered with."""

import jinja2


def page_environment(*packages: str) -> jinja2.Environment:
    """For the templates of these packages. It escapes every value, so that users' text stays text."""
    return jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
