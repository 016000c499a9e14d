"""An agent with a SQL tool makes a mistake and finds the fix. In later sessions, Eidos spares it.

    python examples/sql_agent.py

A few lines stand in for the model, so this needs no key. It writes no file.
"""

import sqlite3

from eidos import AgentSession, Eidos

shop = sqlite3.connect(":memory:")
shop.executescript("CREATE TABLE orders (id, total_cents); INSERT INTO orders VALUES (1, 1250), (2, 800)")


def model(context: str) -> str:
    """It guesses a column's name, unless its context gives the right one or shows that the guess failed."""
    knows = "total_cents" in context or "no such column" in context
    return f"SELECT sum({'total_cents' if knows else 'total'}) FROM orders"


def work(session: AgentSession) -> int:
    """Answer one question, and return how many calls failed on the way."""
    context = str(session.briefing("What is our revenue?"))
    if context:
        print(context)
    failures = 0
    while True:
        call = {"query": model(context)}
        context += session.before("sql", call)
        try:
            rows = shop.execute(call["query"]).fetchall()
        except sqlite3.Error as error:
            context += f"{error}\n{session.after('sql', call, error=error)}"
            failures += 1
        else:
            session.after("sql", call, output=rows)
            session.stop(f"Revenue is {rows[0][0]} cents.")
            return failures


with Eidos(":memory:") as eidos:
    for number in range(1, 5):
        with eidos.session(agent="analyst", project="shop") as session:
            print(f"Session {number}, failed calls: {work(session)}")
