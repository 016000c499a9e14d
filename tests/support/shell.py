"""Seeded text that looks like shell, for its readers to survive. It is never run."""

import random

_TOKENS = """old old old old a A=1 A=( ; ; ;; & && || | |& ( ) (( )) { } ' " ` \\ $ $( $(( ${ $' <( >( < > >> >& 2>&1
<<E <<-E <<'E' <<< E # ! if then else fi for in do done while case esac function time env nice timeout 5 cat tee -c
bash sed -i python pytest é"""
PIECES = (*_TOKENS.split(), "\n", "\n", "\t", "\r", "\\\n", "\nE\n")


def soup(seed, count, longest=9, pieces=PIECES):
    chance = random.Random(seed)
    for _ in range(count):
        chosen = chance.choices(pieces, k=chance.randint(1, longest))
        yield "old " * chance.randint(0, 1) + "".join(piece + " " * (chance.random() < 0.7) for piece in chosen)
