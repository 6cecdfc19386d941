"""One file of a download, and what its name says about it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Upload:
    name: str
    """The student's or the group's."""
    id: str | None
    file: str
    """The file's name without the site's prefix."""
    late: bool = False
    attempt: str = ""
    """When it was submitted, if the site says. Later attempts sort later."""
    possible_ids: frozenset[str] = frozenset()
    """If its author cannot be identified, the ids of those who it may be."""
    readings: tuple["Upload", ...] = ()
    """Other ways to read the name, which an override may use. The first is lsqcert 0.1's."""

    @property
    def student(self) -> str:
        return f"{self.name}_{self.id}" if self.id else self.name
