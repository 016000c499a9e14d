from eidos.core.secrets.recurring import conceal
from eidos.core.steps import Stop
from tests.support.secrets import PASSWORD
from tests.support.work import shell


def test_a_secret_goes_where_it_recurs_with_nothing_to_give_it_away():
    marks = []
    first = shell("cat .env", f"DB_PASSWORD={PASSWORD}\nPORT=5432")
    assert conceal(first, marks) is first
    later = conceal(shell(f"dbtool open shop -x{PASSWORD}", f"refused: ann/{PASSWORD}, try again"), marks)
    assert (later.command, later.output) == ("dbtool open shop -x[redacted]", "refused: ann/[redacted], try again")
    assert later.input == {"command": later.command}
    assert conceal(Stop(f"I used `{PASSWORD}`.", 0), marks).text == "I used `[redacted]`."


def test_a_password_that_is_an_ordinary_word_is_not_hunted():
    marks = []
    conceal(shell("POSTGRES_PASSWORD=postgres ./start"), marks)
    assert conceal(shell("psql -U postgres"), marks).command == "psql -U postgres"
