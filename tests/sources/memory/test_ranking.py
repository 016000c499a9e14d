import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.store.log import Store
from tests.support.memories import memory_of, recalled

# A note, and a query that must put it first among all the others.
FOUND = [
    ("We bought two licences.", "who buys a licence?"),
    ("parseHTTPHeader chokes on folded lines", "http header"),
    ("The retry budget is in get_user_by_id", "getUserById"),
    ("Routes live in src/shop/urls.py", "urls.py"),
    (r"Logs go to C:\Temp\agent.log", "agent.log"),
    ("Prefer std::unique_ptr there", "unique_ptr"),
    ("Pass --no-cache-dir to the installer", "--no-cache-dir"),
    ("The engine is written in C++", "C++"),
    ("The launcher is written in C#", "c#"),
    ("Ruff reports E501 for that", "e501"),
    ("Authentication goes through the gateway", "auth"),
    ("The timeout is thirty seconds", "does it time out?"),
    ("Le déploiement a échoué hier", "deploiement"),
    ("Die Straße ist gesperrt", "STRASSE"),
    ("Die Datenbankverbindung bricht ab", "Datenbank"),
    ("Los despliegues fallan por la noche", "despliegue"),
    ("Сервер перезапускается ночью", "перезапуск сервера"),
    ("Η βάση δεδομένων είναι αργή", "βαση"),
    ("测试环境需要连接数据库", "数据库"),
    ("本番環境のデプロイは金曜日です", "デプロイ"),
    ("스테이징 서버는 느립니다", "서버"),
    ("เซิร์ฟเวอร์ทดสอบช้ามาก", "ทดสอบ"),
    ("सर्वर रात में बंद रहता है", "सर्वर"),
    ("الخادم بطيء جدا", "خادم"),
    ("השרת איטי מאוד", "איטי"),
    ("To be or not to be", "to be or not to be"),
]


@pytest.fixture(scope="module")
def filled():
    memory = memory_of(Store())
    for note, _ in FOUND:
        memory.remember(note)
    return memory


@pytest.mark.parametrize(("note", "query"), FOUND)
def test_words_identifiers_and_other_languages_are_found(filled, note, query):
    assert recalled(filled, query)[:1] == [note]


@pytest.mark.parametrize(
    "form", ['"{}', "NOT {}", "{} AND zzz", "NEAR({} zzz)", "terms:{}", "^{}*", "-{}", "({}", "{}\0"]
)
def test_search_syntax_is_plain_text(filled, form):
    assert "Authentication goes through the gateway" in recalled(filled, form.format("gateway"))


@pytest.mark.parametrize("query", ["", "  ", "?!", "*", "🙂"])
def test_a_query_with_no_words_finds_nothing(filled, query):
    assert recalled(filled, query) == []


@given(st.text(st.characters(), min_size=1).filter(str.strip))
def test_any_text_can_be_stored_and_is_found_by_its_own_words(text):
    memory = memory_of(Store())
    note = memory.remember(f"marker {text}")
    assert set(recalled(memory, text)) <= {note.text}
    assert recalled(memory, f"marker {text}") == [note.text]


def test_a_pasted_log_is_matched_by_its_rare_words(filled):
    noise = " ".join(f"0x{n:04}" for n in range(2000))
    assert recalled(filled, f"{noise} gateway")[0] == "Authentication goes through the gateway"


def test_an_answer_is_found_by_the_question_before_it_in_its_thread(memory):
    for text in ("Which port does the proxy use?", "It is 8443."):
        memory.remember(text, thread="ops", created_at="2025-01-01")
    memory.remember("It is raining.", thread="chat", created_at="2025-01-01")
    memory.remember("It is over.", thread="ops", created_at="2025-01-09")
    assert set(recalled(memory, "proxy port")) == {"Which port does the proxy use?", "It is 8443."}


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("what broke on 3 January 2025?", "Ana: the linker broke"),
        ("what broke yesterday?", "Ben: the cache broke"),
        ("what did Ana say broke?", "Ana: the linker broke"),
        ("when was it broken?", "Eve: it broke last week"),
    ],
)
def test_dates_labels_and_the_kind_of_question_decide_between_equal_matches(memory, query, first):
    memory.remember("Ana: the linker broke", created_at="2025-01-03")
    memory.remember("Eve: it broke last week", created_at="2025-01-20")
    memory.remember("Ben: the cache broke", created_at="2025-02-28")
    memory.remember("Kim: Ana's pager broke", created_at="2025-03-01")
    assert recalled(memory, query)[0] == first


def test_duplicates_that_no_sleep_has_merged_do_not_crowd_out_the_rest(memory):
    memory.remember("The tests need a database, a queue and a good deal of patience.")
    for _ in range(150):
        memory.remember("The tests pass again.")
    assert len(recalled(memory, "tests")) == 2


def test_a_rating_moves_a_note_for_similar_queries_only(memory):
    notes = [memory.remember(f"The deploy uses cache {name}") for name in ("red", "green", "blue")]
    usual = recalled(memory, "deploy")
    memory.feedback(memory.recall("cache").id, {notes[1].id: "positive", notes[2].id: "negative"})
    assert recalled(memory, "which cache?") == [notes[1].text, notes[0].text, notes[2].text]
    assert recalled(memory, "deploy").index(notes[2].text) < recalled(memory, "deploy").index(notes[0].text)
    assert usual[0] == notes[2].text


def test_a_note_that_a_recall_missed_is_found_once_it_is_rated(memory):
    note = memory.remember("Connect to the VPN first.")
    recall = memory.recall("staging hangs")
    memory.feedback(recall.id, {note.id: "positive"})
    assert (recall.results, recalled(memory, "why is staging hanging?")) == ([], [note.text])


def test_an_acronym_that_spells_a_stop_word_is_found(memory):
    for text in ("IT handles the VPN.", "WHO guidelines apply.", "Ask who broke it."):
        memory.remember(text)
    assert [recalled(memory, query) for query in ("IT", "WHO")] == [["IT handles the VPN."], ["WHO guidelines apply."]]
