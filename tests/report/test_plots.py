import pytest
from matplotlib import pyplot

import rslogic as rs
from rslogic import report
from rslogic.report.axes import bare_axes, labels_for
from rslogic.report.pictures import draw
from tests.report.samples import Page, odd_table, random_table

OF_REDUCTS = [report.plot_sizes, report.plot_frequency, report.plot_stand_ins]


def labels(ticks):
    return [each.get_text() for each in ticks]


def test_bars_show_the_counts():
    table = random_table(20, 10)
    counts = rs.count_reducts(table)
    ax = report.plot_sizes(counts, ax=bare_axes())
    assert {round(bar.get_center()[0]): bar.get_height() for bar in ax.patches} == counts.by_size
    ax = report.plot_frequency(rs.find_reducts(table), most=4, ax=bare_axes())
    held = [counts.by_attribute[name] for name in labels(ax.get_yticklabels())]
    assert held == sorted(counts.by_attribute.values(), reverse=True)[:4]
    assert [bar.get_width() for bar in ax.patches] == [100 * n / counts.count for n in held]


def test_a_cell_is_the_share_of_its_row():
    reducts = rs.prime_implicants(rs.Cnf.from_clauses(map(list, ["ab", "ac", "bcd"])))
    assert reducts == [("a", "b"), ("a", "c"), ("a", "d"), ("b", "c")]
    ax = report.plot_stand_ins(reducts, ax=bare_axes())
    names, cells = labels(ax.get_yticklabels()), ax.collections[0].get_array()
    assert cells[names.index("d"), names.index("b")] == 100
    assert cells[names.index("b"), names.index("d")] == 50


def test_heuristics_and_measures(flu):
    comparison = rs.compare_heuristics(flu)
    ax = report.plot_heuristics(comparison, ax=bare_axes())
    sizes = {round(bar.get_center()[1]): bar.get_width() for bar in ax.patches}
    assert sizes == {at: trial.size for at, trial in enumerate(comparison)}
    assert list(ax.lines[0].get_xdata()) == [trial.shortest for trial in comparison]
    ax = report.plot_measures(rs.measure_stepwise(flu, ["cough", "aches"]), ax=bare_axes())
    assert list(ax.lines[0].get_ydata()) == [0, 0.3, 0.6]
    assert labels(ax.get_xticklabels()) == ["(none)", "cough", "aches"]


@pytest.mark.parametrize("plot", OF_REDUCTS)
@pytest.mark.parametrize("limit", [0, 4, None])
def test_a_partial_result_is_marked_in_the_picture(plot, limit):
    ax = plot(rs.find_reducts(odd_table(), limit=limit), ax=bare_axes())
    assert ax.get_title("right").startswith("partial") == (limit is not None)
    if limit is not None and plot is not report.plot_sizes:
        assert not ax.has_data() and "no shares" in ax.texts[0].get_text()


@pytest.mark.parametrize("plot", OF_REDUCTS)
def test_a_filter_is_named_in_the_picture(plot):
    ax = plot(rs.find_reducts(odd_table(), max_size=2), ax=bare_axes())
    assert ax.get_title("right") == "max_size: 2"


def test_counts_beyond_a_float():
    cnf = rs.Cnf.from_clauses([[f"{side}{at}" for side in "abc"] for at in range(700)])
    counts = rs.count_implicants(cnf)
    ax = report.plot_sizes(counts, ax=bare_axes())
    assert "1e333" in ax.get_ylabel() and ax.patches[0].get_height() == 3**700 / 10**333
    assert round(report.plot_frequency(counts, ax=bare_axes()).patches[0].get_width()) == 33


def test_without_axes_a_pyplot_figure_is_made(flu):
    pyplot.switch_backend("agg")
    assert report.plot_sizes(rs.count_reducts(flu)) is pyplot.gca()
    pyplot.close()


def test_no_pdf_is_offered_with_letters_missing():
    assert draw(
        report.plot_frequency, rs.prime_implicants(rs.Cnf.from_clauses([["é"]])), "title"
    ).pdf
    assert not draw(
        report.plot_frequency, rs.prime_implicants(rs.Cnf.from_clauses([["温"]])), "title"
    ).pdf


@pytest.mark.parametrize("plot", [*OF_REDUCTS, report.plot_heuristics, report.plot_measures])
def test_the_wrong_result_is_refused(flu, plot):
    with pytest.raises(rs.OptionError):
        plot(flu)


def test_long_names_stay_distinct():
    start, end = "blood pressure measured at visit ", " while seated after five minutes"
    names = [start + middle + end for middle in ("1", "2", f"1{end * 2}a", f"1{end * 2}b")]
    labels = labels_for([*names, "age"])
    assert len(set(labels)) == 5 and "visit 2" in labels[1] and labels[4] == "age"
    assert max(map(len, labels)) <= 36


def test_a_saved_picture_has_its_legend_and_the_name_of_the_table(flu):
    picture = draw(rs.plot_frequency, rs.count_reducts(flu), "$flu$.csv")
    for address in picture.svg, picture.narrow:
        words = Page(f'<img src="{address}">').pictures[None]
        assert {"$flu$.csv", "others"} <= set(words)
