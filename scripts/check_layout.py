"""Checks every #include against the modules of docs/architecture.md. The argument, if any, is another checkout."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

SYSTEM_HEADER = re.compile(r"(sys|net|netinet|arpa)/.*|(unistd|fcntl|poll|signal|pwd|netdb|dlfcn|windows)\.h|csignal")


@dataclass
class Layout:
    modules: list[str]
    public_headers: dict[str, list[str]]  # Each module's, as prefixes of their paths in include/terrella.
    reaching_in: dict[str, list[str]]  # The further modules that a file in apps/ may include.

    def module_of_public(self, header: str) -> str | None:
        owners = (name for name, prefixes in self.public_headers.items() if header.startswith(tuple(prefixes)))
        return next(owners, None)


def table_rows(text: str, heading: str) -> Iterator[list[list[str]]]:
    """The words in backticks in each cell of each row of the table whose first column has this heading."""
    table = text[text.index(f"\n| {heading} |") :].split("\n\n")[0]
    for line in table.strip().splitlines()[2:]:
        yield [re.findall(r"`([^`]+)`", cell) for cell in line.strip("|").split("|")]


def read_layout(root: Path) -> Layout:
    text = (root / "docs/architecture.md").read_text()
    public_headers = {row[0][0]: row[-1] for row in table_rows(text, "Module")}
    return Layout(list(public_headers), public_headers, {row[0][0]: row[1] for row in table_rows(text, "File")})


def fault_in_include(layout: Layout, path: Path, module: str | None, bracket: str, header: str) -> str | None:
    """`module` is None for a file of a program."""
    if bracket == "<" and not header.startswith("terrella/"):
        is_misplaced = SYSTEM_HEADER.fullmatch(header) and not path.is_relative_to("src/base/os")
        return "calls to the operating system belong in src/base/os" if is_misplaced else None
    if module is None:
        allowed = ["base", "cli", *layout.reaching_in.get(path.name, [])]
        is_allowed = bracket == "<" or "/" not in header or header.split("/")[0] in allowed
        return None if is_allowed else "a program should use the public API"
    if path.is_relative_to("include") and bracket == '"':
        return "a public header cannot include a private one"
    used = layout.module_of_public(header.removeprefix("terrella/")) if bracket == "<" else header.split("/")[0]
    if used in layout.modules and layout.modules.index(used) > layout.modules.index(module):
        return f"{module} comes before {used}"
    return None


def faults(root: Path) -> Iterator[str]:
    layout = read_layout(root)
    for file in sorted(file for folder in ("apps", "include", "src") for file in (root / folder).rglob("*.[ch]pp")):
        path = file.relative_to(root)
        module = path.parts[1] if path.parts[0] == "src" else None
        if path.parts[0] == "include":
            module = layout.module_of_public(path.relative_to("include/terrella").as_posix())
        if path.parts[0] != "apps" and module not in layout.modules:
            yield f"{path}: is in no module of docs/architecture.md"
            continue
        for bracket, header in re.findall(r'^#include ([<"])([^>"]+)', file.read_text(), re.MULTILINE):
            if fault := fault_in_include(layout, path, module, bracket, header):
                yield f"{path}: includes {header}, but {fault}"


if __name__ == "__main__":
    found = list(faults(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent))
    sys.exit("\n".join(found) or None)
