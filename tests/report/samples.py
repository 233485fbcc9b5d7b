"""Tables for the report's tests, and a reader of its pages."""

import random
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import rslogic as rs

ODD_NAMES = ["<script>", "a_b & 100%", "[low, high]", "=1+1", "$x$"]


def odd_rows():
    """Each of five attributes is in some reduct and has a stand-in; the decision is last."""
    pairs = [(a, b) for a in "pq" for b in "rs"]
    return [[a, a, b, b, b, ODD_NAMES[at]] for at, (a, b) in enumerate(pairs)]


def odd_table():
    return rs.DecisionTable.from_rows(odd_rows(), [*ODD_NAMES, "class"])


def random_table(rows, attributes, seed=0):
    draw = random.Random(seed)
    cells = [[draw.randrange(3) for _ in range(attributes + 1)] for _ in range(rows)]
    return rs.DecisionTable.from_rows(cells, [f"a{at}" for at in range(attributes + 1)])


class Page(HTMLParser):
    """`texts` has each run of text, `sections` each section's, `pictures` each picture's."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.pictures, self.sections = [], [], {}, {}
        self._section = None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.append(tag)
        if tag == "section":
            self._section = attrs["id"]
        if tag == "img":
            picture = ElementTree.fromstring(b64decode(attrs["src"].partition(",")[2]))
            self.pictures[self._section] = [each.text for each in picture.findall(".//{*}text")]

    def handle_data(self, data):
        self.texts.append(data)
        self.sections[self._section] = self.sections.get(self._section, "") + data
