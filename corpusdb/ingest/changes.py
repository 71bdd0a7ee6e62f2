"""What an ingest is going to do."""

from dataclasses import dataclass, field

from corpusdb.ingest.sources import Source
from corpusdb.store.files import File

LARGE_BYTES = 24_000_000


@dataclass(frozen=True)
class ParseTask:
    """A file to parse."""

    source: Source
    file: File
    size: int
    replaces: bool = False  # Whether the corpus has an earlier version.
    is_piece: bool = False  # Whether only a piece of a large file comes with it.

    @property
    def is_large(self) -> bool:
        """Whether it is plain text that must be, and can be, parsed in pieces."""
        recipe = self.file.recipe
        is_whole = not recipe.keys() & {"first_line", "last_line", "split"}
        if self.size < LARGE_BYTES or recipe["reader"] != "plain" or not is_whole:
            return False
        if not self.source.is_bare:
            return False
        with self.source.path.open("rb") as file:
            return b"\0" not in file.read(1000)  # UTF-16 cannot be cut at a byte.


@dataclass
class Plan:
    """The changes to make, in the order in which they are made."""

    updates: list[File] = field(default_factory=list)  # Stored texts, newly placed or described.
    deletions: list[str] = field(default_factory=list)  # Paths to forget.
    copies: list[File] = field(default_factory=list)
    jobs: list[ParseTask] = field(default_factory=list)
    # Copies to remember once their original is parsed, by its path.
    later_copies: dict[str, list[File]] = field(default_factory=dict)
    outcomes: dict[str, tuple[str, str]] = field(default_factory=dict)  # Status and note, by path.
    originals: dict[str, str] = field(default_factory=dict)  # By the path of each named copy.
