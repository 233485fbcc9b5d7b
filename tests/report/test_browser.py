"""The page in Chromium, and in Firefox if it is installed, opened as a local file."""

import io
import json
import os
import re
import shutil
from base64 import b64decode

import pypdf
import pytest
from selenium import webdriver
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.select import Select

import rslogic as rs
from rslogic.report import class_rules, make_report
from tests.report.samples import ODD_NAMES, random_table

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and its driver")

LONG = "a_name_that_goes_on_and_on_without_a_space_" * 3
NAMES = [*ODD_NAMES, LONG, '"><img src=x.png>', "</td></table><!--", "{{ 7 * 7 }}"]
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
    table = rs.DecisionTable.from_rows(random_table(30, 9).rows(), [*NAMES, "</title><b>"])
    return make_report(table, title="</title><script>")


@pytest.fixture(scope="module")
def path(report, tmp_path_factory):
    report.save(path := tmp_path_factory.mktemp("report") / "report.html")
    return path


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def either(request, path):
    if request.param == "chromium":
        yield request.getfixturevalue("browser")
        return
    program, driver = (
        shutil.which("firefox") or shutil.which("firefox-esr"),
        shutil.which("geckodriver"),
    )
    if not (program and driver):
        pytest.skip("needs firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        firefox.get(path.as_uri())
        yield firefox


@pytest.fixture(scope="module")
def browser(path):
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
    assert each(browser, "img", "e.naturalWidth > 0") == [True] * 7


def test_names_stay_text(browser):
    assert each(browser, "h1") == ["</title><script>"]
    assert each(browser, "#table td:first-child")[:10] == [*NAMES, "</title><b>"]
    assert each(browser, "script, b", "e.tagName") == ["SCRIPT"]


def test_a_click_sorts_and_another_reverses(browser):
    def click(column):
        first = '#rules [data-group="1"]'
        browser.find_element("css selector", f"{first} th:nth-child({column}) button").click()
        return each(browser, f"{first} td:nth-child({column})", "Number(e.dataset.value)")

    confidences = click(3)
    assert len(set(confidences)) > 1 and confidences == sorted(confidences, reverse=True)
    assert click(3) == sorted(confidences)
    assert each(browser, "#rules th[aria-sort]") == ["confidence"]


def test_rules_are_filtered_by_class_and_attribute(either, report):
    def in_sight():
        return sorted(
            filter(None, each(either, "#rules td:first-child", "e.offsetParent && e.textContent"))
        )

    groups = class_rules.groups_of(report.findings)
    by_class, by_attribute = map(Select, either.find_elements("css selector", "#filters select"))
    by_class.select_by_index(2)
    assert in_sight() == sorted(line.premise for line in groups[1].lines)
    name = next(iter(groups[1].lines[0].rule.conditions))
    by_attribute.select_by_value(str(class_rules.attributes_in(groups)[name]))
    assert in_sight() == sorted(e.premise for e in groups[1].lines if name in e.rule.conditions)
    by_class.select_by_index(0)
    by_attribute.select_by_index(0)
    assert len(in_sight()) == sum(len(group.lines) for group in groups)


def test_on_a_telephone_figures_are_in_sight_and_labels_can_be_read(either, path):
    """In a frame, since a window cannot be made so narrow."""
    frame = path.with_name("frame.html")
    frame.write_text('<iframe src="report.html" width="390" height="800"></iframe>')
    try:
        either.get(frame.as_uri())
        either.switch_to.frame(0)
        assert max(each(either, "html", "e.scrollWidth")) <= 390
        assert max(each(either, ".rules td", "e.getBoundingClientRect().right")) <= 390
        # The smallest labels are of 7.5 points, which is 10 pixels at a picture's own size.
        assert min(each(either, "img", "10 * e.width / e.naturalWidth")) > 8.5
    finally:
        either.get(path.as_uri())


def test_it_prints_on_a4_at_full_size_with_nothing_cut_or_closed(either):
    options = PrintOptions()
    options.page_width, options.page_height = 21.0, 29.7
    pages = pypdf.PdfReader(io.BytesIO(b64decode(either.print_page(options)))).pages
    pieces = []

    def note(text, outer, inner, _, size):
        pieces.append((text, abs(size * inner[0] * outer[0])))

    texts = [" ".join(page.extract_text(visitor_text=note).split()) for page in pages]
    assert round(float(pages[0].mediabox.width)) in (595, 596)
    # A browser shrinks all text if anything is wider than the sheet.
    assert max(size for text, size in pieces if "rests" in text) == pytest.approx(10, abs=0.2)
    assert LONG in "".join(texts[-2:]).replace(" ", "")
    assert any("attribute added" in text for text in texts)  # in a closed section
    with_rules = [text for text in texts if re.search(r"\d+% to \d+%", text)]
    assert len(with_rules) > 1 and all("interval p-value" in text for text in with_rules)


def test_in_a_notebook_frame_links_stay_on_the_page(browser, report, tmp_path):
    path, page = tmp_path / "notebook.html", browser.current_window_handle
    path.write_text('<meta charset="utf-8">' + report._repr_html_(), encoding="utf-8")
    browser.switch_to.new_window("tab")
    try:
        browser.get(path.as_uri())
        browser.switch_to.frame(0)
        browser.find_element("link text", "Rules for each class").click()
        assert each(browser, ":target", "e.id") == ["rules"]
        assert each(browser, "#rules th button")
    finally:
        browser.close()
        browser.switch_to.window(page)
