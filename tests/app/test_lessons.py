import pytest
from hdr_explorer.learn import lessons_in
from hdr_explorer.settings import Settings

from hdrcore import InputError
from tests.app.client import Client

STEPS = [
    (name, number, step)
    for name, one in lessons_in(None).items()
    for number, step in enumerate(one.steps, 1)
]
STEP = '[[step]]\ntitle = "One"\npage = "overlap"\ntext = "It is {overlap:2} <b>."\n'


@pytest.mark.parametrize(("lesson", "number", "step"), STEPS, ids=[f"{n}-{i}" for n, i, _ in STEPS])
def test_every_step_fills_its_numbers_and_survives_a_link(lesson, number, step):
    client = Client("learn", f"lesson={lesson}&step={number}")
    if step.check:
        assert "Not yet" in client.request(act="check").text("feedback")
        assert "Right" in client.request(act="solve").text("feedback")
    elif step.choices:
        assert "Right" in client.set(guess=step.answer).text("feedback")
    assert client.problems == []
    said = client.text("step_text") + client.text("feedback")
    assert "…" not in said and "undefined" not in said
    twin = Client("learn", client.query)
    assert twin.text("step_text") + twin.text("feedback") == said


def test_a_lecturers_own_lessons(tmp_path):
    (tmp_path / "mine.toml").write_text(f'title = "Mine"\n{STEP}', encoding="utf-8-sig")
    client = Client("learn", settings=Settings(lessons=tmp_path))
    assert client.picture["texts"]["step_text"] == "<p>It is <output>0.23</output> &lt;b&gt;.</p>"
    assert "no lesson" in client.request(open="learn", query="lesson=other").problems[0]
    assert client.set().problems == []


@pytest.mark.parametrize(
    ("mistake", "cause"),
    [
        ("state = { coverage = 500 }", "Coverage must be"),
        ('controls = ["colour"]', "no control 'colour'"),
        ('after = "{overlop}"', "no number 'overlop'"),
        ('choices = ["a", "b"]\nanswer = 3', "from 1 to 2"),
        ("check = { overlap = 0.5 }", "lowest, highest"),
        ('hint = "x"', "not a field"),
        ('hints = "x"', "must be a list"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_step(tmp_path, mistake, cause):
    (tmp_path / "mine.toml").write_text(f'title = "Mine"\n{STEP}{STEP}{mistake}')
    with pytest.raises(InputError, match=f"mine.toml, step 2: .*{cause}"):
        lessons_in(tmp_path)
