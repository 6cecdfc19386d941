"""Cases written back as YAML."""

from collections.abc import Iterable

import yaml

from .model import VERSION, Case


class _Dumper(yaml.SafeDumper):
    """Writes numbers without quotation marks, and lists of them on one line."""

    yaml_implicit_resolvers = {}  # noqa: RUF012 (PyYAML's own way to configure a dumper)


def _plain(dumper: _Dumper, value: object) -> yaml.Node:
    return dumper.represent_str(str(value).lower())


def _mapping(dumper: _Dumper, value: dict[str, object]) -> yaml.Node:
    return dumper.represent_mapping("tag:yaml.org,2002:map", value, flow_style=False)


_Dumper.add_representer(bool, _plain)
_Dumper.add_representer(int, _plain)
_Dumper.add_representer(dict, _mapping)


def write(cases: Iterable[Case]) -> str:
    """Return a case file that loads to these cases, with every figure as it was written."""
    content = {"version": VERSION, "cases": [c.model_dump(exclude_defaults=True) for c in cases]}
    return yaml.dump(
        content, None, _Dumper, default_flow_style=None, sort_keys=False, allow_unicode=True
    )
