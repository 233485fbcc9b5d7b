"""The page in Chromium, opened as a local file."""

import json
import os
import shutil

import pytest

import rslogic as rs
from rslogic.report import make_report
from tests.report.samples import ODD_NAMES, random_table

webdriver = pytest.importorskip("selenium.webdriver")
CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and its driver")

NAMES = [*ODD_NAMES, '"><img src=x.png>', "</td></table><!--", "{{ 7 * 7 }}"]
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="module")
def report():
    table = rs.DecisionTable.from_rows(random_table(20, 8).rows(), [*NAMES, "</title><b>"])
    return make_report(table, title="</title><script>")


@pytest.fixture(scope="module")
def browser(report, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    report.save(path)
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in FLAGS + ["--no-sandbox"] * as_root:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as chrome:
        chrome.get(path.as_uri())
        yield chrome


def each(browser, selector, value="e.textContent"):
    script = f"return [...document.querySelectorAll(arguments[0])].map(e => {value})"
    return browser.execute_script(script, selector)


def test_nothing_is_fetched_and_nothing_fails(browser):
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    asked = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
    urls = {e["request"]["url"] for e in asked if e["documentURL"] == browser.current_url}
    assert {url for url in urls if not url.startswith("data:")} == {browser.current_url}
    assert browser.get_log("browser") == []  # a request that the page's policy blocks is logged
    assert each(browser, "img", "e.naturalWidth > 0") == [True] * 5


def test_names_stay_text(browser):
    assert each(browser, "h1") == ["</title><script>"]
    assert each(browser, "#table td:first-child")[:9] == [*NAMES, "</title><b>"]
    assert each(browser, "script, b", "e.tagName") == ["SCRIPT"]


def test_a_click_sorts_and_another_reverses(browser, report):
    def click(column):
        browser.find_element("css selector", f"#rules th:nth-child({column}) button").click()
        return [int(number) - 1 for number in each(browser, "#rules td:first-child")]

    lift = report.findings.rules.lift
    assert len(lift) > 10 and len(set(lift)) > 1
    assert list(lift[click(7)]) == sorted(lift, reverse=True)
    assert list(lift[click(7)]) == sorted(lift)
    assert click(1) == list(range(len(lift)))[::-1]  # as numbers: 10 is not before 9
    click(3)
    assert (conclusions := each(browser, "#rules td:nth-child(3)")) == sorted(conclusions)
    assert each(browser, "#rules th[aria-sort]") == ["then"]


def test_in_a_notebook_frame_links_stay_on_the_page(browser, report, tmp_path):
    path, page = tmp_path / "notebook.html", browser.current_window_handle
    path.write_text('<meta charset="utf-8">' + report._repr_html_(), encoding="utf-8")
    browser.switch_to.new_window("tab")
    try:
        browser.get(path.as_uri())
        browser.switch_to.frame(0)
        browser.find_element("link text", "Strongest rules").click()
        assert each(browser, ":target", "e.id") == ["rules"]
        assert len(each(browser, "#rules th button")) == 7
    finally:
        browser.close()
        browser.switch_to.window(page)
