"""The `eidos` command."""

import sys


def main() -> None:
    arguments = sys.argv[1:]
    # A hook runs on every tool call, and cannot afford to load Click.
    if arguments[:1] == ["hook"] and not {"-h", "--help"}.intersection(arguments):
        from eidos.sessions.hook.process import run_and_exit

        run_and_exit(arguments[1:])
    from eidos.cli.root import root

    root(prog_name="eidos")


if __name__ == "__main__":
    main()
