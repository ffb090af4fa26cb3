from xml.etree import ElementTree

from helpers.safe_html import html_table


def cells(html):
    return [
        [(cell.tag, cell.get("scope"), "".join(cell.itertext())) for cell in row]
        for row in ElementTree.fromstring(html)
    ]


def test_headings_name_their_column_or_row():
    assert cells(html_table(["", "recall"], [["SVM", "0.5"]], row_names=True)) == [
        [("td", None, ""), ("th", "col", "recall")],
        [("th", "row", "SVM"), ("td", None, "0.5")],
    ]
    assert cells(html_table(["age"], [["30"]])) == [[("th", "col", "age")], [("td", None, "30")]]


def test_markup_and_mathematics_stay_text():
    text = r"<b>$1 & \(2\) to $3</b>"
    html = html_table([text, text], [[text, text]], row_names=True)
    assert [cell[2] for row in cells(html) for cell in row] == [text] * 4
    pieces = ElementTree.fromstring(html).itertext()
    assert all(len(piece) == 1 for piece in pieces if "$" in piece or "\\" in piece)
