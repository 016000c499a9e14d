"""Telling a user's word that the work does not hold ("still failing") from a question, a task or thanks."""

# ruff: noqa: E501

from functools import lru_cache

from eidos.core.patterns import compiled
from eidos.evidence.phrases import Phrase, any_of, holds_any

_OPENING = 400  # What follows is a pasted log, or another subject.
_CUES = ("still", "n't", "nt ", "not", "same", "wrong", "broke", "fail", "nope", "no ", "again", "red")
_IT = r"(?:it|^that|this|they|(?:the|your|that|this) (?:fix|change|patch|solution)|(?:the )?(?:tests?|build|ci|lint))"
COMPLAINTS = (
    Phrase(r"still (?:\w+ )?(?:fail\w*|broken|red|crash\w*|error\w*|happen\w*|hang\w*|wrong|throw\w*|time\w* out)", "still failing"),
    Phrase(r"still (?:not|does ?n[o']?t|do ?n[o']?t|won'?t|isn'?t) (?:work|pass|compil|build|run|fix|load|start)\w*", "it still doesn't work"),
    Phrase(r"still (?:get|getting|see|seeing|gives?|shows?) (?:\w+ ){0,3}(?:errors?|failures?|bug|crash|exception|\d+)", "i still get the error"),
    Phrase(r"(?:bug|error|problem|issue|crash) (?:is still there|persists|is back|remains)", "the bug is still there"),
    Phrase(rf"(?:(?:^|{_IT} )(?:did|does)|{_IT} do) ?n[o']?t (?:work|fix|help|pass|compile|build)", "that didn't work"),
    Phrase(rf"(?:^|{_IT}(?: is| are|'s) )not (?:working|fixed|passing)|{_IT} (?:is|are)n'?t (?:working|fixed|passing)", "not fixed"),
    Phrase(r"^(?:(?:i get |i got |getting )?(?:the )?same (?:error|failure|problem|issue|crash))(?! in| for| with)", "same error"),
    Phrase(r"(?:that|this)(?:'s| is) (?:wrong|incorrect|not true|false)|you broke|(?:that|your \w+) broke", "you broke the build"),
    Phrase(r"^(?:the |\d+ )?(?:tests?|build|ci|it|they) (?:is |are )?(?:fail(?:s|ed|ing)?|red|broken)", "the tests are failing"),
)  # fmt: skip
_NOT_A_REPORT = r"\b(?:if|when|whether|unless|until|should|make sure|ensure|in case|no longer|was|were|expected)\b"
# Each language's cues, of which a complaint holds one, and its wordings.
IN_OTHER_LANGUAGES = (
    (("noch", "nicht", "weiterhin", "fehler", "falsch"), Phrase(r"(?:immer noch|noch immer|weiterhin) (?:\w+ ){0,3}(?:fehl|nicht|kaputt|rot\b)|(?:funktioniert|geht|klappt|läuft) (?:\w+ ){0,2}nicht|nicht (?:funktioniert|behoben|geholfen)|(?:gleiche|selbe)[rn]? fehler|das (?:stimmt nicht|ist falsch)", "das funktioniert leider nicht")),
    (("toujours", " pas", "encore", "même erreur", "faux"), Phrase(r"(?:marche|fonctionne|passe|compile)(?:nt)? (?:toujours )?pas\b|pas (?:marché|fonctionné|corrigé)|(?:échoue|plante)(?:nt)? (?:toujours|encore)|toujours (?:cassé|en échec|l'erreur|rouge)|même erreur|c'est faux", "les tests échouent toujours")),
    (("sigue", "todavía", "aún", "no funcion", "mismo error"), Phrase(r"(?:siguen?|todavía|aún) (?:sin (?:funcionar|pasar|compilar)|no (?:funciona|pasa|compila)|falla|rot[oa]|dando|(?:está|da) (?:roto|error|fallando))|no funcion[aó]|mismo error", "sigue sin funcionar")),
    (("ainda", "continua", "não funcion", "mesmo erro"), Phrase(r"(?:ainda|continuam?) (?:(?:está|estão|a) )?(?:não (?:funciona|passa|compila)|falha|quebrad|dando erro|com erro)|não funcion(?:a|ou)|mesmo erro", "os testes ainda estão falhando")),
    (("ancora", "non funzion", "non ha funz", "stesso errore"), Phrase(r"non (?:ha )?funziona|fallisc(?:e|ono) ancora|ancora (?:rott[oi]|fallisc|l'errore|in errore)|stesso errore", "i test falliscono ancora")),
    (("nog steeds", "werkt niet", "zelfde fout"), Phrase(r"(?:faalt|falen) nog steeds|nog steeds (?:niet|kapot|stuk)|werkt niet|zelfde fout", "het werkt nog steeds niet")),
    (("nadal", "wciąż", "nie działa", "sam błąd"), Phrase(r"(?:nadal|wciąż) (?:nie|się wywala)|nie działa|ten sam błąd", "testy nadal nie przechodzą")),
    (("çalışm", "hala", "hâlâ", "aynı hata"), Phrase(r"çalışm(?:ıyor|adı)|h[aâ]l[aâ] (?:\w+ )?(?:hata|başarısız|bozuk)|aynı hata", "hâlâ çalışmıyor")),
    (("не ", "ещё", "еще", "прежнему", "ошибка"), Phrase(r"не (?:работает|помогло|сработало|проходят|працює)|(?:вс[её] ещ[её]|по-прежнему) (?:пада|не |слома|ошибк)|та же (?:самая )?ошибка", "тесты всё ещё падают")),
    (("まだ", "動かな", "動きません", "直って", "同じエラー"), Phrase(r"まだ.{0,12}(?:失敗|エラー|落ち|通らな|通りません)|動(?:かない|きません)|直って(?:い?ない|いません)|同じエラー", "テストはまだ失敗しています")),
    (("还是", "還是", "仍然", "依然", "不行", "没有修", "没修", "同样的"), Phrase(r"(?:还是|還是|仍然|依然).{0,6}(?:失败|失敗|不行|报错|不工作|不通过|没通过|有问题|出错)|^不行|没有?修好|同样的错误", "测试还是失败")),
    (("여전히", "아직", "않", "같은 "), Phrase(r"(?:여전히|아직).{0,12}(?:실패|안 ?[돼되됩]|오류|에러)|(?:작동|동작)하지 않|같은 (?:오류|에러)", "테스트가 여전히 실패합니다")),
)  # fmt: skip
_NOT_A_REPORT_ABROAD = (
    r"\b(?:wenn|falls|ob|warum|si|s'il|quand|pourquoi|cuando|caso|quando|se(?! [fr])|als|jeśli|eğer|если|когда|почему)\b"
    r"|¿|如果|吗|嗎|为什么|もし|場合|なら|たら|ですか|ますか|만약|면 "
)


@lru_cache(maxsize=1)  # Two sources ask about each prompt.
def complaint_in(prompt: str) -> str:
    """The sentence that says so.

    >>> complaint_in("Nope, still failing."), complaint_in("Is it still failing?")
    ('Nope, still failing.', '')
    """
    opening = prompt[:_OPENING].replace("’", "'")
    lower = opening.lower()
    foreign = [one.pattern for cues, one in IN_OTHER_LANGUAGES if holds_any(lower, cues)]
    if not (foreign or holds_any(lower, _CUES)) or _is_tagged(lower):
        return ""
    from eidos.evidence.corrections import statements

    for sentence in statements(opening.replace("。", ". ").replace("？", "? "))[:2]:
        if foreign and _reports_abroad(sentence.lower(), foreign):
            return sentence
        words = compiled(r"^(?:(?:no|nope|hmm+|ugh|well|sorry|but|actually|now)\W+)+|`[^`]*`|\"[^\"]*\"").sub(
            "", sentence.lower()
        )
        if (match := any_of(COMPLAINTS).search(words)) and not compiled(_NOT_A_REPORT).search(words[: match.start()]):
            return sentence
    return ""


def _is_tagged(prompt: str) -> bool:
    """Whether a prompt opens with a tag, as one from another agent or a wrapping program does."""
    return prompt.lstrip().startswith("<") and compiled(r"\s*<[a-z][\w:-]*[ >]").match(prompt) is not None


def _reports_abroad(sentence: str, patterns: list[str]) -> bool:
    found = any(compiled(pattern).search(sentence) for pattern in patterns)
    return found and not compiled(_NOT_A_REPORT_ABROAD).search(sentence)
