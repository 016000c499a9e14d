"""The `eidos` command."""


def main() -> None:
    from eidos.cli.root import root

    root(prog_name="eidos")


if __name__ == "__main__":
    main()
