import pytest

from eidos.evidence.complaints import IN_OTHER_LANGUAGES, complaint_in


@pytest.mark.parametrize("example", [phrase.example for _, phrase in IN_OTHER_LANGUAGES])
def test_each_languages_example_is_a_complaint(example):
    assert complaint_in(example) == example


@pytest.mark.parametrize(
    "prompt",
    [
        "Leider geht es immer noch nicht.",
        "Le build plante encore.",
        "No, todavía falla.",
        "Não funcionou.",
        "Non funziona ancora.",
        "Нет, не работает.",
        "いいえ、まだエラーが出ます。直してください。",
        "不行，还是报错。",
    ],
)
def test_a_complaint_is_heard_in_other_words(prompt):
    assert complaint_in(prompt)


@pytest.mark.parametrize(
    "prompt",
    [
        "Wenn es nicht funktioniert, sag Bescheid.",
        "Merci, ça marche maintenant.",
        "¿Sigue fallando",
        "Si ça ne marche pas, arrête.",
        "测试还是失败吗",
        "まだ失敗しますか？",
        "Спасибо, работает.",
        "<note from='bot'>The tests are still failing.</note>",
    ],
)
def test_thanks_a_question_a_condition_or_a_machines_message_is_none(prompt):
    assert complaint_in(prompt) == ""
