"""What every reader produces."""

from dataclasses import dataclass, field


@dataclass
class Document:
    """A text in paragraphs. A line break inside a paragraph marks a line of verse."""

    paragraphs: list[str]
    metadata: dict[str, str] = field(default_factory=dict)
    headings: dict[int, str] = field(default_factory=dict)  # By the paragraph they stand before.
    part: str = ""  # Tells the documents of one file apart.
