from spanbridge.scoring.layout import Bullets, Heading, Table, to_markdown, to_text


def test_tables_line_up():
    table = Table(["Name", "F1"], [["a", "100.0"], ["longer", 7]])
    assert to_text([Heading("Top"), table]) == (
        "Top\n===\n\nName       F1\n------  -----\na       100.0\nlonger      7\n"
    )
    assert to_markdown([table]).splitlines()[1:3] == ["| --- | --: |", "| a      | 100.0 |"]


def test_markup_and_control_characters_in_a_document_stay_text():
    blocks = [Bullets(["<b>[a](b)\n*c* | \x1b[0m"])]
    assert to_markdown(blocks) == "- \\<b\\>\\[a\\](b) \\*c\\* \\| \\[0m\n"
    assert to_text(blocks) == "- <b>[a](b) *c* | [0m\n"
