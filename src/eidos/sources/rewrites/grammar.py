"""The grammar of bash, by recursive descent: where each simple command is, and what becomes of its output."""

from eidos.evidence.shell.commands import is_assignment
from eidos.sources.rewrites.scanner import Scanner, Unsure, Word, unquoted

LONGEST = 100_000
_DISPLAYS = ("head", "tail", "tee", "cat", "less", "more")
_NOT_FILES = ("/dev/null", "/dev/stdout", "/dev/stderr", "/dev/tty")
_REDIRECTIONS = ("<<<", "<<-", "<<", "<&", "<>", "<", "&>>", "&>", ">>", ">&", ">|", ">")
_CLOSERS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
_OPENERS = ("{", "if", "while", "until", "for", "select", "case", "[[", "function")
_RESERVED = frozenset((*_CLOSERS, *_OPENERS, "in", "]]", "!", "coproc"))
_DECLARERS = frozenset(("declare", "typeset", "local", "export", "readonly"))


class Simple:
    """One simple command.

    consumed  Its output is data for another program or a file.
    vouched   If the whole text exits with 0, this command did.
    """

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.consumed = False
        self.vouched = False


class Script:
    """A text's simple commands, and the names that it defines itself as functions or aliases."""

    def __init__(self) -> None:
        self.commands: list[Simple] = []
        self.defined: set[str] = set()


def parse(text: str) -> Script | None:
    """Parse bash strictly. None where the text is malformed, too long, or beyond this grammar."""
    if len(text) > LONGEST or "\0" in text:
        return None
    try:
        return _Parser(text).script()
    except (Unsure, RecursionError):
        return None


class _Parser:
    """A method that reads commands returns those that an exit status of 0 would vouch for."""

    def __init__(self, text: str) -> None:
        self._scanner = Scanner(text, self._substitution)
        self._script = Script()
        self._commands = self._script.commands
        self._in_functions: list[Simple] = []
        self._output_moved = False

    def script(self) -> Script:
        for command in self._list(may_be_empty=True):
            command.vouched = True
        if not self._scanner.finished():
            raise Unsure
        consumed = {word.text for command in self._commands if command.consumed for word in command.words}
        if consumed & self._script.defined:
            _consume(self._in_functions)
        return self._script

    def _list(self, may_be_empty: bool = False) -> list[Simple]:
        scanner = self._scanner
        vouched: list[Simple] = []
        scanner.skip_lines()
        if self._ends_list() and not may_be_empty:
            raise Unsure
        while not self._ends_list():
            vouched = self._chain()
            separator = "" if self._ends_list() else scanner.take(";", "&")
            if separator == "&":
                vouched = []
            if not scanner.skip_lines() and not separator:
                break
        return vouched

    def _ends_list(self) -> bool:
        scanner = self._scanner
        return bool(scanner.sees_keyword(*_CLOSERS)) or scanner.sees(")", ";;", ";&") or scanner.at >= len(scanner.text)

    def _chain(self) -> list[Simple]:
        vouched = self._pipeline()
        while operator := self._scanner.take("&&", "||"):
            self._scanner.skip_lines()
            following = self._pipeline()
            if operator == "&&":
                vouched += following
            else:
                vouched = []
        return vouched

    def _pipeline(self) -> list[Simple]:
        scanner, negated = self._scanner, False
        while keyword := scanner.take_keyword("!", "time"):
            negated |= keyword == "!"
            if keyword == "time":
                scanner.take_keyword("-p")
        first = data_until = len(self._commands)
        vouched, _ = self._command()
        while not scanner.sees("||") and scanner.take("|&", "|"):
            scanner.skip_lines()
            stage = len(self._commands)
            vouched, displays = self._command()
            data_until = data_until if displays else stage
        _consume(self._commands[first:data_until])
        return [] if negated else vouched

    def _command(self) -> tuple[list[Simple], bool]:
        """Parse one command, and say whether it only displays what it is given."""
        first = len(self._commands)
        vouched = self._compound()
        if vouched is None:
            return self._simple()
        if any(list(iter(self._redirection, None))):
            _consume(self._commands[first:])
        return vouched, False

    def _simple(self) -> tuple[list[Simple], bool]:
        scanner, command, start = self._scanner, Simple([]), self._scanner.at
        takes_arrays = True
        while True:
            if (to_file := self._redirection()) is not None:
                command.consumed |= to_file
            elif word := scanner.word():
                if word.start == start and word.text.replace("\\\n", "") in _RESERVED:
                    raise Unsure
                command.words.append(self._with_array(word) if takes_arrays else word)
                takes_arrays &= is_assignment(word.text) or command.words[0].text in _DECLARERS
            else:
                break
        if scanner.at == start:
            raise Unsure
        texts = [word.text for word in command.words]
        if len(texts) == 1 and scanner.take("("):
            self._expect(scanner.take(")"))
            self._function_body(texts[0])
            return [], False
        self._note_effects(command, texts)
        self._commands.append(command)
        displays = bool(texts) and texts[0] in _DISPLAYS and not any(text.startswith(">(") for text in texts)
        return [command], displays and not command.consumed

    def _note_effects(self, command: Simple, texts: list[str]) -> None:
        if texts == ["exec"] and command.consumed:
            self._output_moved = True
        elif texts[:1] == ["alias"]:
            self._script.defined.update(unquoted(text).partition("=")[0] for text in texts[1:])
        command.consumed |= self._output_moved

    def _with_array(self, word: Word) -> Word:
        scanner = self._scanner
        if not (scanner.sees("(") and word.text.endswith("=") and is_assignment(word.text)):
            return word
        scanner.at += 1
        while not scanner.take(")"):
            self._expect(scanner.skip_lines() or scanner.word())
        return Word(scanner.text[word.start : scanner.at], word.start, scanner.at)

    def _redirection(self) -> bool | None:
        """Whether it sends output to a file. None where no redirection comes next."""
        scanner = self._scanner
        scanner.skip_blanks()
        start = scanner.at
        while scanner.text[scanner.at : scanner.at + 1].isdigit():
            scanner.at += 1
        if not scanner.sees("<", ">", "&>") or scanner.sees("<(", ">(") or (scanner.at > start and scanner.sees("&")):
            scanner.at = start
            return None
        operator, target = scanner.take(*_REDIRECTIONS), scanner.word()
        if target is None or (target.text.isdigit() and scanner.sees("<", ">") and operator not in ("<&", ">&")):
            raise Unsure
        if operator in ("<<", "<<-"):
            scanner.expect_heredoc(target.text, strips_tabs=operator == "<<-")
        if operator == ">&" and target.text in ("1", "2", "-"):
            return False
        return ">" in operator and unquoted(target.text) not in _NOT_FILES

    def _compound(self) -> list[Simple] | None:
        """Parse a compound command, or return None where none comes next."""
        scanner = self._scanner
        keyword = scanner.take_keyword(*_OPENERS)
        if keyword == "{":
            return self._list_until("}")
        if keyword == "if":
            self._if()
        elif keyword in ("while", "until"):
            self._list_until("do")
            self._list_until("done")
        elif keyword in ("for", "select"):
            self._for()
        elif keyword == "case":
            self._case()
        elif keyword == "[[":
            self._test()
        elif keyword == "function":
            self._function()
        elif scanner.sees("(("):
            scanner.skip_arithmetic()
        elif scanner.take("("):
            vouched = self._list()
            self._expect(scanner.take(")"))
            return vouched
        else:
            return None
        return []

    def _if(self) -> None:
        keyword = "elif"
        while keyword == "elif":
            self._list_until("then")
            self._list()
            keyword = self._scanner.take_keyword("elif", "else", "fi")
        self._expect(keyword)
        if keyword == "else":
            self._list_until("fi")

    def _for(self) -> None:
        scanner = self._scanner
        scanner.skip_blanks()
        if scanner.sees("(("):
            scanner.skip_arithmetic()
        else:
            self._expect(scanner.word())
            scanner.skip_lines()
            if scanner.take_keyword("in"):
                while scanner.word():
                    pass
        scanner.take(";")
        scanner.skip_lines()
        self._expect(scanner.take_keyword("do"))
        self._list_until("done")

    def _case(self) -> None:
        scanner = self._scanner
        self._expect(scanner.word())
        scanner.skip_lines()
        self._expect(scanner.take_keyword("in"))
        scanner.skip_lines()
        while not scanner.take_keyword("esac"):
            scanner.take("(")
            self._expect(scanner.word())
            while scanner.take("|"):
                self._expect(scanner.word())
            self._expect(scanner.take(")"))
            self._list(may_be_empty=True)
            self._expect(scanner.take(";;&", ";;", ";&") or scanner.sees_keyword("esac"))
            scanner.skip_lines()

    def _test(self) -> None:
        scanner = self._scanner
        while not scanner.take_keyword("]]"):
            self._expect(scanner.word() or scanner.take("&&", "|", "(", ")", "<", ">") or scanner.skip_lines())

    def _function(self) -> None:
        name = self._scanner.word()
        if name is None or (self._scanner.take("(") and not self._scanner.take(")")):
            raise Unsure
        self._function_body(name.text)

    def _function_body(self, name: str) -> None:
        first = len(self._commands)
        self._script.defined.add(name)
        self._scanner.skip_lines()
        self._expect(self._scanner.sees_keyword(*_OPENERS[:-1]) or self._scanner.sees("("))
        self._command()
        self._in_functions += self._commands[first:]

    def _substitution(self) -> None:
        first = len(self._commands)
        self._list(may_be_empty=True)
        _consume(self._commands[first:])

    def _list_until(self, keyword: str) -> list[Simple]:
        vouched = self._list()
        self._expect(self._scanner.take_keyword(keyword))
        return vouched

    @staticmethod
    def _expect(found: object) -> None:
        if not found:
            raise Unsure


def _consume(commands: list[Simple]) -> None:
    for command in commands:
        command.consumed = True
