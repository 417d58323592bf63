"""The manual's pages, and the code and links in them."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

REPOSITORY = Path(__file__).parents[2]
README = REPOSITORY / "README.md"
PAGES = [README, REPOSITORY / "CHANGELOG.md", *sorted(REPOSITORY.glob("docs/*.md"))]


@dataclass(frozen=True)
class Block:
    language: str
    text: str
    place: str

    def commands(self):
        """The words of each command of a shell block."""
        found = []
        for line in self.text.replace("\\\n", " ").splitlines():
            words = []
            for word in [*shlex.split(line, comments=True), "&&"]:
                if word != "&&":
                    words.append(word)
                elif words:
                    found.append(words)
                    words = []
        return found


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def _inline(page, kind):
    return [one for token in _tokens(page) for one in token.children or [] if one.type == kind]


def _language(token):
    """An indented block names none. It is shell if it opens with a program or a variable."""
    is_shell = re.match(r"(lexprobe|snakemake|make|pip|python|cd|export)\s|[A-Z_]+=", token.content)
    return token.info.strip() or ("sh" if is_shell else "text")


def blocks(page):
    return [
        Block(_language(token), token.content, f"{page.name}:{token.map[0] + 1}")
        for token in _tokens(page)
        if token.type in ("fence", "code_block")
    ]


def commands(page):
    return [words for one in blocks(page) if one.language == "sh" for words in one.commands()]


def code_spans(page):
    return [token.content for token in _inline(page, "code_inline")]


def links(page):
    """Relative links and images, each as a file and an anchor, which may be empty."""
    targets = [token.attrs["href"] for token in _inline(page, "link_open")]
    targets += [token.attrs["src"] for token in _inline(page, "image")]
    targets += re.findall(r'<img src="([^"]+)"', page.read_text(encoding="utf-8"))
    parts = [target.partition("#") for target in targets if "://" not in target]
    return [((page.parent / file).resolve() if file else page, anchor) for file, _, anchor in parts]


def anchors(page):
    """As GitHub makes them from the headings."""
    tokens = _tokens(page)
    titles = [tokens[n + 1].content for n, one in enumerate(tokens) if one.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
