"""Measurements as Markdown, written between markers in the docs."""

import re
from pathlib import Path

from tabulate import tabulate

from lexprobe.runtime.files import write_text

PAGE = Path(__file__).parents[1] / "docs" / "performance.md"


def markdown(rows, headers):
    lines = tabulate(rows, headers, tablefmt="github", disable_numparse=True)
    return re.sub("-{4,}", "---", re.sub(" {2,}", " ", lines))


def publish(name, text, page=PAGE):
    start, end = f"<!-- {name} -->\n", f"<!-- /{name} -->"
    before, rest = page.read_text(encoding="utf-8").split(start)
    write_text(page, f"{before}{start}{text}\n{end}{rest.split(end)[1]}")


def seconds(value):
    return f"{value:.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def comparison(rows):
    def cost(side):
        if side is None:
            return "not run"
        return f"{seconds(side['wall'])} / {seconds(side['cpu'])} / {side['peak_mb']:,.0f}"

    def scores(side):
        found = side["quality"].items() if side else []
        return ", ".join(f"{name} {_score(value)}" for name, value in found)

    def ratio(row):
        if row["peer"] is None:
            return "not run"
        text = f"**{row['peer']['wall'] / row['ours']['wall']:.1f}x**"
        if "folds_alone" in row:
            ours, theirs = row["folds_alone"]
            text += f"; folds alone {theirs / ours:.0f}x ({seconds(ours)} s)"
        return text

    lines = [
        [
            *(row["stage"], row["peer_name"], row["threads"], cost(row["ours"]), cost(row["peer"])),
            *(ratio(row), scores(row["ours"]), scores(row["peer"])),
        ]
        for row in rows
    ]
    costs = ["Ours: wall s / CPU s / MB", "Peer: wall s / CPU s / MB"]
    return markdown(lines, ["Stage", "Peer", "Threads", *costs, "Ratio", "Ours", "Peer"])


def kernels(shares):
    sgemm, bandwidth = shares["sgemm_gflops"], shares["memory_gb_per_second"]
    lines = [
        [
            name,
            f"{rates['gflops']:.0f} ({rates['gflops'] / sgemm:.0%})",
            f"{moved:.0f} ({moved / bandwidth:.0%})" if (moved := rates["gb_per_second"]) else "",
        ]
        for name, rates in shares["kernels"].items()
    ]
    headers = ["Kernel", f"GFLOP/s (of sgemm's {sgemm:.0f})", f"GB/s (of memory's {bandwidth:.0f})"]
    return markdown(lines, headers)


def _score(value):
    if isinstance(value, bool):
        return "yes" if value else "NO"
    return f"{value:.3f}" if abs(value) >= 0.001 else f"{value:.1e}"
