import pytest

from tests.collection.extraction.pdf.reading import ENTRIES, PROSE, sections, with_prose
from tests.pdfs import BOLD, ITALIC, NEW_PAGE, Text, heading

NAMES = ["Soil", "Water and light", "Harvest"]


def keys(*paragraphs, **options):
    return list(sections(*paragraphs, **options))


@pytest.mark.parametrize(
    "numbers",
    ["1 2 3", "1. 2. 3.", "I. II. III.", "I II III", "§1. §2. §3.", "0. 1. 2.", "1.0 2.0 3.0"],
)
@pytest.mark.parametrize("style", [heading, Text], ids=["bold", "one font"])
def test_numbers_are_left_out_of_keys(numbers, style):
    headings = [style(f"{n} {name}") for n, name in zip(numbers.split(), NAMES, strict=True)]
    assert keys(*with_prose(*headings)) == NAMES


def test_one_font_with_no_space_between_lines():
    page = "1 Introduction\nWe dig.\n2 Method\nWe sow.\n3 Conclusion\nIt grew.\nReferences\nNone."
    assert sections(page) == {
        "Introduction": "We dig.",
        "Method": "We sow.",
        "Conclusion": "It grew.",
        "References": "None.",
    }


def test_one_font_with_usual_names_and_no_numbers():
    names = ["Introduction", "Results", "Conclusion"]
    assert keys(*with_prose(*names)) == names


def test_capitals_in_the_font_of_the_body():
    paper = with_prose("I. INTRODUCTION", Text("A. Beds", ITALIC), "II. SOIL", "ACKNOWLEDGMENT")
    assert keys(*paper) == ["INTRODUCTION", "SOIL", "ACKNOWLEDGMENT"]


def test_subsections_and_lists_stay_in_their_section():
    found = sections(
        *with_prose(heading("1 Soil"), heading("1.1 Clay")),
        *with_prose("1. Dig the bed", "2. Rake the bed", "3. Water the bed", "4. Wait"),
        *with_prose(heading("2 Harvest")),
    )
    assert list(found) == ["Soil", "Harvest"]
    assert "1.1 Clay" in found["Soil"]


@pytest.mark.parametrize("bookmarks", [[], NAMES])
def test_a_table_of_contents_is_front_matter(bookmarks):
    contents = [heading(f"{n} {name} 2") for n, name in enumerate(NAMES, start=1)]
    headings = [heading(f"{n} {name}") for n, name in enumerate(NAMES, start=1)]
    found = sections(*contents, NEW_PAGE, *with_prose(*headings), bookmarks=bookmarks)
    assert list(found) == ["Abstract", *NAMES]
    assert "3 Harvest 2" in found["Abstract"]


def test_a_heading_wrapped_over_two_lines():
    paper = with_prose(heading("1 Introduction"), heading("2 What the garden\nneeds in winter"))
    assert keys(*paper) == ["Introduction", "What the garden needs in winter"]


def test_unnumbered_headings_are_the_largest_recurring_type():
    soil, water, harvest = (heading(name, 14) for name in NAMES)
    paper = with_prose(
        heading("A Garden", 20), soil, heading("Clay"), water, heading("Rain"), harvest
    )
    assert keys(*paper) == ["Abstract", *NAMES]


def test_numbered_steps_do_not_outrank_unnumbered_sections():
    steps = [Text(step, BOLD) for step in ("1. Evaluation", "2. Digging", "3. Sowing")]
    paper = with_prose(heading("Introduction"), *steps, heading("Soil"), heading("Conclusion"))
    assert keys(*paper) == ["Introduction", "Soil", "Conclusion"]


@pytest.mark.parametrize(
    ("lead_end", "text_start"),
    [(".", "—"), (".— ", ""), (". ", ""), (" ", ""), (":", " "), ("", " – ")],
)
def test_run_in_headings(lead_end, text_start):
    paper = [Text(f"{text_start}{PROSE}", lead=f"{name}{lead_end}") for name in NAMES]
    assert sections(*paper) == dict.fromkeys(NAMES, PROSE.strip())


def test_theorems_are_not_run_in_headings():
    leads = ["Theorem 1. ", "Proof. ", "Lemma 2. ", "Remark. "]
    assert keys(*(Text(PROSE, lead=lead) for lead in leads)) == ["Full text"]


def test_bookmarks_nested_under_the_title_pick_the_headings():
    paper = with_prose(
        *(Text(name, BOLD) for name in ["Soil", "Clay", "Water and light", "Harvest"])
    )
    bookmarks = ["A Garden", " Soil", "  Clay", " Water and light", " Harvest"]
    assert keys(*paper, bookmarks=bookmarks) == NAMES


def test_closing_statements_and_appendices():
    paper = [
        *with_prose(heading("1 Introduction"), heading("2 Conclusion"), heading("Limitations")),
        heading("REFERENCES"),
        ENTRIES,
        *with_prose(heading("A Seed lists"), heading("A.1 Beans"), heading("Appendix B: Tools")),
    ]
    assert keys(*paper)[2:] == [
        "Limitations",
        "References",
        "Appendix A: Seed lists",
        "Appendix B: Tools",
    ]


def test_a_supplement_does_not_replace_the_letter():
    letter = [Text(f"—{PROSE}", lead=f"{name}.") for name in NAMES]
    supplement = with_prose(heading("Supplemental Material", 14), heading("I. Methods"))
    found = keys(*letter, NEW_PAGE, *supplement)
    assert found == [*NAMES, "Appendix: Supplemental Material"]


def test_chapters_go_on_after_a_bibliography():
    first = with_prose(heading("1 Introduction"), heading("2 Soil"))
    found = keys(*first, heading("References"), ENTRIES, heading("3 Harvest"), PROSE)
    assert found == ["Introduction", "Soil", "References", "Harvest"]


@pytest.mark.parametrize(
    "label", [[heading("References")], [heading("3. Bibliography")], ["References"], []]
)
def test_the_bibliography_is_not_part_of_the_conclusion(label):
    paper = with_prose(heading("1. Introduction"), heading("2. Conclusion"))
    found = sections(*paper, *label, ENTRIES)
    assert found["Conclusion"] == PROSE.strip()
    assert found["References"] == ENTRIES.replace("\n", "\n\n")


def test_a_bibliography_of_authors_and_years_needs_no_heading():
    entries = "\n".join(f"Author, {initial}. 2020, Gardens, 1, 2" for initial in "ABCDE")
    found = sections(*with_prose(heading("1 Introduction"), heading("2 Conclusion")), entries)
    assert found["Conclusion"] == PROSE.strip()
    assert found["References"].startswith("Author, A.")
