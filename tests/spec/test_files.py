from pathlib import Path

import pytest

import minder
from minder.spec.files import read_table

GOOD = 'duration = "30d"\n\n[figures."zoë"]\nreward = 0.5\n'


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def refusal(name):
    with pytest.raises(minder.InputError) as caught:
        minder.check(name)
    return str(caught.value)


def test_a_byte_order_mark_and_crlf_change_nothing():
    Path("windows.toml").write_bytes(GOOD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert minder.check("windows.toml") == minder.check(write("clean.toml", GOOD))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_named(encoding):
    Path("old.toml").write_bytes(GOOD.encode(encoding))
    assert "save it as UTF-8" in refusal("old.toml")


def test_a_syntax_error_gives_its_line():
    assert "s.toml: not valid TOML" in refusal(write("s.toml", "\nduration = 4y\n"))
    assert "line 2" in refusal("s.toml")


def test_extends_merges_tables_and_is_relative_to_the_file():
    write("lab/base.toml", GOOD)
    write("lab/more.toml", 'extends = "base.toml"\n[figures."zoë"]\ncontact = "1/w"\n')
    figure = minder.check("lab/more.toml").figures["zoë"]
    assert (figure.reward, figure.contact) == (0.5, 1 / 7)


def test_a_fault_is_laid_at_the_file_that_has_it():
    write("base.toml", "[meta]\nsupression = false\n")
    write("top.toml", 'extends = "base.toml"\n[meta]\nenabled = true\n')
    assert refusal("top.toml") == (
        "base.toml: meta.supression: unknown key 'supression'; did you mean 'suppression'?"
    )


def test_a_cycle_shows_its_route():
    write("a.toml", 'extends = "b.toml"\n[meta]\n')
    write("b.toml", 'extends = "a.toml"\n')
    assert "b.toml: extends: these files form a cycle: a.toml -> b.toml -> a.toml" in refusal(
        "a.toml"
    )


def test_a_misspelt_parent_is_matched():
    assert "a.toml: extends: unknown architecture or file 'clee'; did you mean 'cle'?" in refusal(
        write("a.toml", 'extends = "clee"\n')
    )


@pytest.mark.parametrize("depth", [20, 5000])
def test_deep_nesting_is_refused(depth):
    assert "nested deeper" in refusal(write("deep.toml", f"x = {'[' * depth}{']' * depth}"))


@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "x = {{ {} = 1 }}"])
def test_a_key_of_very_many_parts_is_refused_unparsed(form):
    assert "nested deeper" in refusal(write("deep.toml", form.format("a." * 1_000_000 + "a")))


def test_a_huge_file_is_refused():
    assert "limit of 8 MB" in refusal(write("big.toml", "#" * 8_000_001))


def test_an_accent_saved_apart_from_its_letter_makes_the_same_name():
    apart = GOOD.replace("ë", "e\u0308") + '[[script]]\nat = "1d"\nevent = "loss"\nwho = "zoë"\n'
    assert list(minder.check(write("apart.toml", apart)).figures) == ["zoë"]


def test_a_path_keeps_an_accent_that_is_apart_from_its_letter():
    write("a/zoe\u0308.toml", GOOD)
    assert list(minder.check(write("a/s.toml", 'extends = "zoe\u0308"')).figures) == ["zoë"]
    study = minder.check(write("a/study.toml", 'scenarios = ["zoe\u0308.toml"]'))
    assert study.scenarios == ["zoe\u0308.toml"]
    own = 'world = "gymnasium:FrozenLake-v1"\nepisodes = 1\noptions.map = "a/zoe\u0308.toml"'
    assert read_table(Path(write("own.toml", own)))["options"] == {"map": "a/zoe\u0308.toml"}


@pytest.mark.parametrize("name", ["\u095b", "\ufa19"])
def test_a_letter_that_normalising_would_split_or_swap_is_kept(name):
    assert list(minder.check(write("s.toml", GOOD.replace("zoë", name))).figures) == [name]


def test_a_name_in_both_forms_is_refused_and_so_is_a_setting_in_the_other():
    assert "twice" in refusal(write("both.toml", GOOD + '[figures."zoe\u0308"]'))
    with pytest.raises(minder.InputError, match="write it joined"):
        minder.run(write("s.toml", GOOD), settings={"scenario.figures.zoe\u0308.reward": 1})


def test_changing_what_was_read_leaves_the_next_reading_alone():
    write("s.toml", 'world = "gymnasium:FrozenLake-v1"\nepisodes = 1\noptions.desc = ["SF", "FG"]')
    minder.check("s.toml").options["desc"].append("HH")
    assert minder.check("s.toml").options["desc"] == ["SF", "FG"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("duration = \u201c4y\u201d", "it has a left double quotation mark there"),
        ('duration =\u00a0"4y"', "it has a no-break space there"),
        ("[figures.zoë]", "a key with 'ë' in it goes in quotes"),
        ("\n```toml\n", "(at line 2, column 1): ```toml"),
        ("[reactive]\npractice = 1e3", "must be a whole number, not 1000.0; write 1000"),
        ('[reactive]\nnoise = "0.5"', "must be a number, not '0.5', which is text"),
    ],
)
def test_a_slip_of_typing_or_saving_is_named(text, cause):
    assert cause in refusal(write("s.toml", text))
