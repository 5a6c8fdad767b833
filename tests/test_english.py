import pytest

from rowtell.english import after_one, article, is_plural, names_several, singular

TAKE_AN = (
    "apple|Egg|ivory|hour|honest broker|heir|umbrella|unanswered call|uninsured|8|80|8,000|11|18|11,000|1850|18.5"
    "|MBA|SKU|F|X-ray|LED|HTML|MP3|NHS|Émile|île|'orange'|(empty)|$8|onerous"
)
TAKE_A = (
    "pear|horse|house|user|unit|European|one-off|once|uniform|Ukrainian|1|110|180|1,800|118,000|7|US|UK|NASA|RAM|SIM|B|U"
    "|FIFA|UPVC|USDA|year|東京|-|"
)


@pytest.mark.parametrize(("words", "expected"), [(TAKE_AN, "an"), (TAKE_A, "a")])
def test_the_article_follows_the_sound(words, expected):
    assert [word for word in words.split("|") if article(word) != expected] == []


def test_plurals_become_singular():
    pairs = (
        "rooms:room cities:city boxes:box matches:match classes:class movies:movie caches:cache People:Person "
        "feet:foot CPUs:CPU days:day buses:bus calories:calorie lives:life"
    )
    expected = dict(pair.split(":") for pair in pairs.split())
    assert {word: singular(word) for word in expected} == expected


@pytest.mark.parametrize("word", ["status", "series", "gas", "GPS", "Mbps", "ms", "glass", "analysis", "owner's"])
def test_a_final_s_is_not_always_a_plural(word):
    assert not is_plural(word)
    assert singular(word) == word


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (" full bathrooms", " full bathroom"),
        (" years of service", " year of service"),
        (" miles per hour", " mile per hour"),
        (" sales calls", " sales call"),
        (" children who were absent", " child who was absent"),
        (" rooms and has ", " room and has "),
        (" in sales", " in sales"),
        (" kg", " kg"),
        ("% of votes", "% of votes"),
        ("", ""),
    ],
)
def test_the_words_after_a_count_of_one(words, expected):
    assert after_one(words) == expected


def test_the_head_of_a_noun_phrase_decides_its_verb():
    assert all(map(names_several, ["net sales", "goals scored", "earnings per share", "units sold", "emails sent"]))
    assert not any(map(names_several, ["sales tax", "number of rooms", "top speed", "status", ""]))
