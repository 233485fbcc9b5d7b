import subprocess
import sys

import pytest

import rslogic as rs
from rslogic.logic.stand_ins import find_stand_ins
from tests.report.samples import ODD_NAMES, Page, odd_table, random_table

RESULTS = {
    "table": lambda table: table,
    "description": rs.describe,
    "reducts": rs.find_reducts,
    "shortest": rs.shortest_reducts,
    "stand-ins": lambda table: find_stand_ins(rs.find_reducts(table)),
    "verdict": lambda table: rs.verify_reduct(table, table.attributes),
    "measures": lambda table: rs.measure(table, table.attributes),
    "selection": lambda table: rs.greedy_reduct(table, "evidence-full"),
    "comparison": rs.compare_heuristics,
    "blocks": rs.find_blocks,
    "rules": rs.find_rules,
}


@pytest.mark.parametrize("name", RESULTS)
def test_names_are_shown_as_text(name):
    html = RESULTS[name](odd_table())._repr_html_()
    page = Page(html)
    assert "table" in page.tags and "script" not in page.tags and "mathjax_ignore" in html
    assert any(each in text for each in ODD_NAMES for text in page.texts)
    assert "partial" not in html


@pytest.mark.parametrize(
    "search",
    [
        rs.find_reducts,
        rs.count_reducts,
        rs.shortest_reducts,
        rs.find_blocks,
        rs.find_rules,
        rs.compare_heuristics,
        lambda table, **options: rs.verify_reduct(table, table.attributes, **options),
    ],
)
def test_a_partial_result_is_marked(search):
    html = search(random_table(20, 8), timeout=0)._repr_html_()
    assert 'class="partial"' in html and "partial (timeout)" in html


def test_a_long_list_shows_its_start():
    reducts = rs.find_reducts(random_table(25, 14))
    page = Page(reducts._repr_html_())
    assert page.tags.count("tr") == 21 and ", ".join(reducts[19]) in page.texts
    assert f"… and {len(reducts) - 20:,} more" in page.texts


def test_display_needs_no_extra():
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['jinja2', 'pandas', 'matplotlib']))\n"
        "import rslogic as rs, rslogic.report\n"
        "table = rs.DecisionTable.from_rows([[1, 2], [2, 1]], 'ab')\n"
        "assert '<table>' in table._repr_html_()\n"
        "assert '<table>' in rs.find_reducts(table)._repr_html_()"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
