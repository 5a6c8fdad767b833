import json
import random

import pytest

from rowtell.errors import OptionError, RowtellWarning, TableError
from rowtell.train.datasets.draws import seen_attributes, unseen_share
from rowtell.train.datasets.example import Dataset, Example
from rowtell.train.datasets.loading import Draw, load_dataset

LINE = "4\tsubj_title_||_subj_subtitle_||_home_$$_town_||_age\tpets_||__||_st_$$_ives_||_3\tfrom st_$$_ives .\r\n"
BOX = "name_1:ada\tname_2:king\timage:<none>\tbirth_time_1:10:30\n"


def folder_of(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(exist_ok=True)
        (path / name).write_text(text, newline="")
    return path


def wikitabletext(path, line):
    files = {f"MSRA_NLC.Table2Text.{split}": line for split in ("train", "dev", "test")}
    return load_dataset(f"wikitabletext:{folder_of(path, files)}")


def test_wikitabletext(tmp_path):
    (example,) = wikitabletext(tmp_path, LINE).dev
    assert example == Example(("home town", "age"), ("st ives", "3"), ("from st ives .",), ("pets", ""), True)
    assert example.pairs == [("<title>", "pets"), ("home town", "st ives"), ("age", "3")]


@pytest.mark.parametrize("line", [LINE.replace("_||_3", ""), "1\t2\n"])
def test_a_damaged_line_is_named(tmp_path, line):
    with pytest.raises(TableError, match=r"Line 2 of .*train"):
        wikitabletext(tmp_path, LINE + line)


def test_wikibio_takes_the_first_sentence_in_the_official_layout(tmp_path):
    texts = {"box": BOX + "name_1:bo\n", "sent": "ada one .\nada two .\nbo one .\n", "nb": "2\n1\n"}
    files = {f"{split}/{split}.{kind}": text for split in ("train", "valid", "test") for kind, text in texts.items()}
    dataset = load_dataset(f"wikibio:{folder_of(tmp_path, files)}")
    assert dataset.word_per_cell
    assert dataset.dev[0] == Example(("name", "birth time"), ("ada king", "10:30"), ("ada one .",), tokenised=True)
    assert [example.sentence for example in dataset.test] == ["ada one .", "bo one ."]
    (tmp_path / "test" / "test.nb").write_text("2\n")
    with pytest.raises(TableError, match="2 infoboxes for 1 articles"):
        load_dataset(f"wikibio:{tmp_path}")


def test_the_official_simplequestions_needs_names(tmp_path):
    line = "www.freebase.com/m/01\twww.freebase.com/people/born_in\twww.freebase.com/m/02\tWhere was Ada born?\n"
    folder_of(tmp_path, {f"annotated_fb_data_{split}.txt": line for split in ("train", "valid", "test")})
    with pytest.warns(RowtellWarning, match="names.tsv"):
        load_dataset(f"simplequestions:{tmp_path}")
    (tmp_path / "names.tsv").write_text("m/01\tAda\n/m/02\tLondon\n")
    (example,) = load_dataset(f"simplequestions:{tmp_path}").test
    assert example.pairs == [("subject", "Ada"), ("people born in", "London")]


def test_e2e_groups_references_outside_training(tmp_path):
    text = 'mr,ref\n"name[Mill], near[Park]",One.\n"name[Mill], near[Park]",Two.\nname[Inn],Three.\n'
    files = {f"{name}.csv": text for name in ("trainset", "devset", "testset_w_refs")}
    dataset = load_dataset(f"e2e:{folder_of(tmp_path, files)}")
    assert len(dataset.train) == 3
    assert [(e.cells, e.references) for e in dataset.test] == [
        (("Mill", "Park"), ("One.", "Two.")),
        (("Inn", ""), ("Three.",)),
    ]


WEBNLG = """<benchmark><entries><entry>
<originaltripleset><otriple>a | b | c</otriple></originaltripleset>
<modifiedtripleset>
<mtriple>Tern_Bay | country | Orrin</mtriple><mtriple>Gull_Inn | location | Tern_Bay</mtriple>
<mtriple>Gull_Inn | motto | "Rest &amp; eat"</mtriple>
</modifiedtripleset>
<lex lid="Id1">One.</lex><lex lid="Id2">Two.</lex>
</entry></entries></benchmark>"""


def test_webnlg_makes_a_row_about_the_subject_that_is_no_object(tmp_path):
    dataset = load_dataset(f"webnlg:{folder_of(tmp_path, {'train/a.xml': WEBNLG, 'dev/a.xml': WEBNLG})}")
    headers, cells = ("name", "Tern Bay country", "location", "motto"), ("Gull Inn", "Orrin", "Tern Bay", "Rest & eat")
    assert dataset.dev == [Example(headers, cells, ("One.", "Two."))]
    assert ([example.references for example in dataset.train], dataset.test) == ([("One.",), ("Two.",)], [])


def test_dart_takes_its_title_for_the_caption(tmp_path):
    triples = [["[TABLECONTEXT]", "[TITLE]", "Cup"], ["[TABLECONTEXT]", "TEAM", "Ash"], ["Ash", "GOALS", "3"]]
    entries = json.dumps([{"tripleset": triples, "annotations": [{"text": "One."}, {"text": "Two."}]}])
    dataset = load_dataset(f"dart:{folder_of(tmp_path, {'dart-v1.1.1-full-dev.json': entries})}")
    assert dataset.dev == [Example(("TEAM", "Ash GOALS"), ("Ash", "3"), ("One.", "Two."), ("Cup",))]


def test_totto_finds_the_headers_of_a_cell_past_spans(tmp_path):
    def cell(value, is_header=False, rows=1, columns=1):
        return {"value": value, "is_header": is_header, "row_span": rows, "column_span": columns}

    table = [
        [cell("Year", True, rows=2), cell("Goals", True, columns=2)],
        [cell("Home", True), cell("Away", True)],
        [cell("1990", rows=2), cell("1"), cell("2")],
        [cell("3"), cell("4")],
        [cell("Total", True), cell("4"), cell("6")],
    ]
    record = {
        "table_page_title": "Ash United",
        "table_section_title": "Seasons",
        "table": table,
        "highlighted_cells": [[3, 1], [2, 0], [4, 1]],
        "sentence_annotations": [{"final_sentence": "One."}, {"final_sentence": "Two."}],
    }
    dataset = load_dataset(f"totto:{folder_of(tmp_path, {'totto_dev_data.jsonl': json.dumps(record)})}")
    headers = ("Year", "Goals Away", "Total Goals Home")
    assert dataset.dev == [Example(headers, ("1990", "4", "4"), ("One.", "Two."), ("Ash United", "Seasons"))]


@pytest.mark.parametrize(
    ("name", "file", "text"),
    [
        ("webnlg", "dev/a.xml", WEBNLG[:-9]),
        ("webnlg", "dev/a.xml", WEBNLG.replace(" | Orrin", "")),
        ("dart", "dart-v1-dev.json", '[{"tripleset": [["a"]]}]'),
        ("totto", "totto_dev_data.jsonl", '{"table": []}'),
    ],
)
def test_a_missing_or_damaged_benchmark_file_is_named(tmp_path, name, file, text):
    with pytest.raises(TableError, match="has no "):
        load_dataset(f"{name}:{tmp_path}")
    with pytest.raises(TableError, match=file):
        load_dataset(f"{name}:{folder_of(tmp_path, {file: text})}")


@pytest.mark.parametrize(("name", "rows", "references"), [("webnlg", 1667, 4464), ("dart", 2768, 6980)])
def test_the_public_dev_splits_lose_no_row(public_data, name, rows, references):
    dev = load_dataset(f"{name}:{public_data / name}").dev
    assert (len(dev), sum(len(example.references) for example in dev)) == (rows, references)


def test_a_table_holds_out_a_tenth_and_says_what_it_leaves_out(tmp_path):
    (tmp_path / "t.csv").write_text(
        "Name,Text,Age\n" + "".join(f"N{i},Hello N{i}.,{i}\n" for i in range(20)) + "Rex,,3\n"
    )
    with pytest.warns(RowtellWarning, match="1 of 21 rows"):
        dataset = load_dataset(str(tmp_path / "t.csv"), "Text", caption="Pets")
    assert (len(dataset.train), len(dataset.dev)) == (18, 2)
    assert {*dataset.train, *dataset.dev} == set(dataset.test)
    assert dataset.test[0] == Example(("Name", "Age"), ("N0", "0"), ("Hello N0.",), ("Pets",))


def test_mistakes_in_naming_data(tmp_path):
    (tmp_path / "t.csv").write_text("Name,Text\nRex,\nTom,\n")
    for data, target, message in [
        (str(tmp_path / "t.csv"), None, "with --target"),
        (str(tmp_path / "t.csv"), "text", "Did you mean 'Text'"),
        (str(tmp_path / "t.csv"), "Text", "is empty"),
        (f"wikibio:{tmp_path}", None, "has no train.box"),
        (f"wikibio:{tmp_path}", "Text", "Leave out --target"),
    ]:
        with pytest.raises((OptionError, TableError), match=message):
            load_dataset(data, target)


@pytest.fixture(scope="module")
def tables():
    chance = random.Random(0)
    schemas = [tuple({f"a{int(chance.paretovariate(0.3))}" for _ in range(3)}) for _ in range(300)]
    splits = [[Example(s, s, (split,), (f"t{i}",)) for i, s in enumerate(schemas)] for split in ("1", "2", "3")]
    return Dataset("toy", splits[0], splits[1][:100], splits[2][:100])


def test_draws_are_seeded_and_leave_attributes_unseen(tables):
    drawn = Draw(unseen=20, seed=1)(tables)
    assert len(set(drawn.train)) == 20
    assert unseen_share([*tables.dev, *tables.test], seen_attributes(drawn.train)) > 0.8
    assert unseen_share(tables.dev, seen_attributes(Draw(rows=20)(tables).train)) < 0.6
    assert drawn == Draw(unseen=20, seed=1)(tables) != Draw(unseen=20, seed=2)(tables)
    assert [example.caption for example in Draw(rows=2, caption=False)(tables).train] == [(), ()]


@pytest.mark.parametrize("draw", [Draw(unseen=290), Draw(rows=301), Draw(rows=0), Draw(unseen=5, rows=5)])
def test_an_impossible_draw_is_refused(tables, draw):
    with pytest.raises(OptionError):
        draw(tables)


def test_a_split_by_table_shares_no_table_and_loses_no_row(tables):
    dealt = Draw(by_table=True)(tables)
    captions = [{example.caption for example in split} for split in (dealt.train, dealt.dev, dealt.test)]
    assert sum(map(len, captions)) == len(set.union(*captions))
    assert {*dealt.train, *dealt.dev, *dealt.test} == {*tables.train, *tables.dev, *tables.test}


def test_wikitabletext_gives_500_unseen_rows(public_data):
    dataset = load_dataset(f"wikitabletext:{public_data / 'wikitabletext'}")
    assert (len(dataset.train), len(dataset.dev), len(dataset.test)) == (10_000, 1318, 2000)
    for seed in (1, 10):
        assert unseen_share([*dataset.dev, *dataset.test], seen_attributes(Draw(500, seed=seed)(dataset).train)) > 0.8
