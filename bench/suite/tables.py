"""Formats tables for a terminal or as Markdown."""

from dataclasses import dataclass, field


@dataclass
class Table:
    title: str
    headings: list[str]
    alignment: str  # < or > for each column.
    lines: list[list[str]] = field(default_factory=list)
    note: str = ""

    def format_text(self) -> str:
        lines = [self.headings, *self.lines]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        padded = [
            "  ".join(
                f"{cell:{alignment}{width}}"
                for cell, alignment, width in zip(line, self.alignment, widths, strict=True)
            )
            for line in lines
        ]
        return "\n".join([f"== {self.title}", *map(str.rstrip, padded), self.note]).rstrip() + "\n"

    def format_markdown(self) -> str:
        separator = ["---:" if alignment == ">" else "---" for alignment in self.alignment]
        lines = (
            " | ".join(cell.replace("|", r"\|") for cell in line) for line in [self.headings, separator, *self.lines]
        )
        return "\n".join([f"### {self.title}", "", *(f"| {line} |" for line in lines), "", self.note]).rstrip() + "\n"


def format_number(value: float | None) -> str:
    """Round to three significant digits, but keep every integer digit, and at most three decimals."""
    if value is None:
        return "-"
    decimal_count = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2 if abs(value) >= 1 else 3
    return f"{value:,.{decimal_count}f}"
