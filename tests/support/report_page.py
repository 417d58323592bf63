"""A page as its tags, its text and its embedded JSON."""

import json
from html.parser import HTMLParser

from lexprobe.report.page import write_report
from lexprobe.workflow.subjects import modules_named

CHAPTERS = modules_named("chapter").values()


def write_pages(folder):
    write_report(folder, CHAPTERS)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.data, self.text = [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if not self.cdata_elem:
            self.text += data
        elif self.tags[-1][1].get("type") == "application/json":
            self.data.append(json.loads(data))
