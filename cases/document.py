"""YAML read as text, lists and mappings only, within limits, and with the place of each part."""

import re
import reprlib
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import yaml
from pydantic import TypeAdapter, ValidationError

from ..oracle.errors import InputError, unknown
from .files import first_fault, other_version, read_bytes

Location: TypeAlias = Sequence[str | int]
T = TypeVar("T")

MAX_BYTES = 2**20
"""The largest file, and the most text that its aliases may expand to."""
MAX_NESTING = 12

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"
_SLIPS = {
    "is indented with a tab": rb" *\t[ \t]*[^\s#]",
    "has a no-break space": rb"[ -]*(\w+:)?\xc2\xa0",
}
"""How a line may begin that looks right on the screen, and is not what it seems to YAML."""


class Document:
    """One YAML file. No scalar is interpreted, so ``0.1`` stays a decimal and ``no`` a word.

    The ``content`` of an empty file is None.
    """

    def __init__(self, path: Path) -> None:
        self.path, self._size = path, 0
        self._bytes = content = read_bytes(path, MAX_BYTES)
        try:
            self._screen(content)
            root = yaml.compose(content, _LOADER)
        except yaml.MarkedYAMLError as error:
            cause = " ".join(filter(None, (error.context, error.problem))) + self._slip()
            raise self._marked(error.problem_mark, f"not valid YAML: {cause}") from None
        except yaml.YAMLError as error:
            raise InputError(f"{path}: not valid YAML: {str(error).splitlines()[0]}") from None
        self._root: Any = root
        self.content: Any = root and self._plain(root, ())

    def check_version(self, known: int, oldest: int | None = None) -> None:
        """Refuse another version first, since its keys may be unknown here."""
        if isinstance(self.content, dict):
            found = self.content.get("version", str(known))
            if found not in map(str, range(oldest or known, known + 1)):
                raise self.error(["version"], other_version(found, known))

    def validated(self, shape: type[T], keys: Callable[[Location], Collection[str]]) -> T:
        """Check the content against a model. ``keys`` suggests for one misspelt at a place."""
        if self.content is None:
            raise InputError(f"{self.path}: the file is empty")
        try:
            return TypeAdapter(shape).validate_python(self.content)
        except ValidationError as failure:
            error = first_fault(failure)
        location, cause = error["loc"], error["msg"]
        if error["type"] == "extra_forbidden":
            key, known = str(location[-1])[:80], keys(location[:-1])
            cause = (
                "this key belongs elsewhere" if key in known else unknown("key", key, known).args[0]
            )
        # pydantic's own steps are the tags of a union, which stand in angle brackets.
        steps = [step for step in location if not re.fullmatch(r"<\w+>|\[key\]", str(step))]
        raise self.error(steps, cause + self._slip())

    def error(self, location: Location, cause: object) -> InputError:
        """Build an error that names the file, the line, the case and the field."""
        nodes = [self._root]
        for step in location:
            if (child := _child(nodes[-1], step)) is None:
                break
            nodes.append(child)
        parts = [f"{self.path}:{nodes[-1].start_mark.line + 1}"]
        if len(nodes) > 2 and location[0] == "cases" and isinstance(location[1], int):
            name = _child(nodes[2], "id")
            named = isinstance(name, yaml.ScalarNode)
            parts.append(
                f"case {name.value[:80]!r}" if name and named else f"case {location[1] + 1}"
            )
            location = location[2:]
        if field := ".".join(str(step)[:80] for step in location):
            parts.append(field if field.isprintable() else repr(field))
        return InputError(": ".join([*parts, str(cause)]))

    def _screen(self, content: bytes) -> None:
        """Refuse tags, and nesting that would overflow the stack of the composer."""
        depth = 0
        for event in yaml.parse(content, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if (tag := getattr(event, "tag", None)) or depth > MAX_NESTING:
                cause = f"the YAML tag {reprlib.repr(tag)} is not allowed" if tag else _TOO_DEEP
                raise self._marked(event.start_mark, cause)

    def _slip(self) -> str:
        for number, line in enumerate(self._bytes.splitlines(), 1):
            for slip, start in _SLIPS.items():
                if re.match(start, line):
                    return f" (line {number} {slip}: use plain spaces)"
        return ""

    def _marked(self, mark: Any, cause: str) -> InputError:
        return InputError(f"{self.path}{f':{mark.line + 1}' if mark else ''}: {cause}")

    def _plain(self, node: yaml.Node, location: tuple[str | int, ...]) -> Any:
        self._size += 1 + (len(node.value) if isinstance(node, yaml.ScalarNode) else 1)
        if self._size > MAX_BYTES:
            raise self.error(location[:4], "its aliases expand to too much text")
        if len(location) > MAX_NESTING:
            raise self.error(location[:4], _TOO_DEEP)
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if isinstance(node, yaml.SequenceNode):
            return [self._plain(item, (*location, i)) for i, item in enumerate(node.value)]
        mapping = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise self.error(location, "a key must be text: put it in quotation marks")
            if (name := self._plain(key, location)) in mapping:
                line = key.start_mark.line + 1
                raise self.error((*location, name), f"the key is repeated on line {line}")
            mapping[name] = self._plain(value, (*location, name))
        return mapping


def _child(node: yaml.Node, step: str | int) -> yaml.Node | None:
    if isinstance(node, yaml.MappingNode):
        return next((value for key, value in node.value if key.value == step), None)
    if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
        child: yaml.Node = node.value[step]
        return child
    return None
