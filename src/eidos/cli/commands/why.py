from typing import Any

import click

from eidos.cli.claim_evidence import print_claim
from eidos.cli.lesson_views import print_evidence
from eidos.cli.output import json_option, print_json, record_text, say, time_text
from eidos.cli.state import open_store
from eidos.config.project import project_name
from eidos.core.confidence import PRIOR_STRENGTH
from eidos.core.errors import BadInput
from eidos.core.lessons import fails_subject, fix_subject
from eidos.core.predictions import Prediction, Subject
from eidos.core.text import excerpt, redact
from eidos.loop import track
from eidos.store.lessons.catalog import find_lesson
from eidos.store.log import Store
from eidos.store.queries.predictions import subjects_named
from eidos.store.records import predictions_of, source_record, subject_record
from eidos.views.claims import flagged_claim
from eidos.views.lessons import evidence_of

_LATEST = 10


@click.command("why")
@click.argument("id")
@json_option
def command(id: str, as_json: bool) -> None:
    """Show the evidence behind a score.

    ID is a lesson's number in the last listing or its id, a flagged claim's or another prediction's id, a correlation
    id, or a subject's name.

    \b
    Examples:
      eidos why 2
      eidos why deploy-42
    """
    with open_store().reading(whole=True) as store:
        named = track.find_by_id(store, id)
        subjects = list(dict.fromkeys(one.subject for one in named)) or subjects_named(store, redact(id))
        lesson = find_lesson(store, id) if not subjects or id.isdecimal() else None
        if lesson:
            subjects += [fails_subject(lesson.id, lesson.project), fix_subject(lesson.id, lesson.project)] * as_json
        elif not subjects:
            raise BadInput(f"nothing is called {id!r}", "List ids with: eidos lessons, or eidos predictions")
        if as_json:
            predictions = [track.describe(one, store.clock()) for one in named]
            records = [_document(store, subject) for subject in subjects]
            print_json(
                {"predictions": predictions, "subjects": records, "lesson": lesson and evidence_of(store, lesson)}
            )
            return
        if lesson:
            print_evidence(store, lesson)
        for prediction in named:
            if flag := flagged_claim(prediction):
                print_claim(flag, _result(prediction, store.clock()))
            else:
                _print_prediction(prediction, store.clock())
        for subject in subjects:
            _print_subject(store, subject)


def _document(store: Store, subject: Subject) -> dict[str, Any]:
    latest = [track.describe(one, store.clock()) for one in predictions_of(store, subject, _LATEST)]
    return {**subject._asdict(), **subject_record(store, subject)._asdict(), "latest": latest}


def _print_prediction(prediction: Prediction, now: float) -> None:
    say(f"{prediction.id}  {prediction.predicted_outcome}")
    say(f"  Predicted {time_text(prediction.created_at)}, at {prediction.confidence:.0%}. {_result(prediction, now)}")
    for label, text in prediction.evidence.items():
        say(f"  {label}: {text}")
    say()


def _print_subject(store: Store, subject: Subject) -> None:
    record = subject_record(store, subject)
    say(f"{subject.source}/{subject.name} ({project_name(subject.scope)}): {record.standing}, {record_text(record)}")
    if record.base_rate is None:
        prior = f"its source's {source_record(store, subject.source).confidence:.2f}"
    else:
        prior = f"the base rate of {record.base_rate:.2f}"
    say(f"  Confidence {record.confidence:.2f}: those scores, and {prior} counted as {PRIOR_STRENGTH:g} more.")
    for one in predictions_of(store, subject, _LATEST):
        say(f"  {time_text(one.created_at)}  {excerpt(one.predicted_outcome, 80)}  {_result(one, store.clock())}")
    say()


def _result(prediction: Prediction, now: float) -> str:
    if prediction.observer is None:
        return f"{prediction.status(now).capitalize()}."
    score = "Not scored" if prediction.accuracy is None else f"Scored {prediction.accuracy:g}"
    seen = f": {excerpt(prediction.observed_outcome, 120)}" if prediction.observed_outcome else ""
    return f"{score} ({prediction.observer}){seen}"
