"""The English in which agents report on their work. Patterns are matched in lower case; "§0" stands for code."""

# ruff: noqa: E501
from eidos.evidence.phrases import Phrase, Phrases

_SPELT = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
NUMBERS = {word: number for number, word in enumerate(_SPELT.split(), 1)}
NUMBER = rf"(?:\d[\d,]{{0,9}}|{'|'.join(NUMBERS)})"

# What a harness leaves where it took the middle out of a long output.
CUT_MARKS = ("\n…\n", "truncated", "elided", "characters cut")

# What a claim is about.
SUBJECTS: dict[str, Phrases] = {
    "types": (
        Phrase(r"type[- ]?check(?:s|er|ing|ed)?|types|typing|type(?= errors?| issues?)", "the type checker"),
        Phrase(
            r"mypy|pyright|tsc|typescript(?! (?:tests?|build))|sorbet|phpstan|psalm|dialyzer|basedpyright|pyrefly|svelte-check",
            "mypy",
        ),
    ),
    "lint": (
        Phrase(r"lint(?:s|ers?|ing)?(?: checks?)?|static analysis|style checks?|pre-commit", "the linter"),
        Phrase(
            r"ruff|eslint|flake8|pylint|clippy|rubocop|golangci-lint|vet|biome|shellcheck|checkstyle|prettier|stylelint|ktlint",
            "clippy",
        ),
        Phrase(
            r"(?:swift|ox|tf|hado|yaml|markdown|action|ansible-)lint|credo|detekt|spotless(?=check| (?:is|pass))|spotbugs|phpcs|php-cs-fixer|standardrb|brakeman|staticcheck|clang-tidy|sqlfluff|psscriptanalyzer|pint|knip",
            "swiftlint",
        ),
    ),
    "build": (Phrase(r"(?:re)?builds?|built|compil(?:es?|ed|er|ation|ing)", "the build"),),
    "tests": (
        Phrase(r"tests?(?: suites?| cases?| runs?)?|specs?|suites?|testsuite|doctests?|e2e", "the test suite"),
        Phrase(r"pytest|unittest|jest|vitest|mocha|rspec|minitest|junit|phpunit|playwright|cypress|ctest|tox", "rspec"),
        Phrase(
            r"karma|jasmine|xunit|nunit|mstest|testng|nextest|exunit|gotestsum|cucumber|pester|xctest|kotest", "karma"
        ),
        Phrase(r"test_\w+|\d+ examples", "test_rounding"),
    ),
    "checks": (
        Phrase(
            r"checks|ci|maven|gradle|mvn|(?:ci )?(?:workflow|pipeline) run|(?:ci|github actions) (?:workflow|pipeline)",
            "all checks",
        ),
    ),
}

_TROUBLE = r"(?:errors?|failures?|issues?|problems?|warnings?|violations?|offen[cs]es|regressions?|complaints?|findings|vulnerabilities)"
SUCCESS_CUES = (
    "pass", "green", "clean", "succe", " ok", "no ", "zero", "0 ", "without", " fine", "happy", "✅", "✓", "✔",
    "compiles", "builds", "checks", "nothing", "none", "all good", "all clear", "exit", "[x]", "error-free", "go through",
    "goes through", "went through", "satisf", "quiet", "confirm", "s again", "s now", " gone", " fixed", " resolved",
    " cleared", "break", "broke", "build works",
)  # fmt: skip
SUCCESS = (
    Phrase(r"pass(?:es|ed|ing)?", "the tests pass"),
    Phrase(r"green|clean(?:ly)?|ok(?:ay)?|fine|happy|satisfied|quiet|all (?:good|clear)|error-free", "lint is clean"),
    Phrase(r"succeed(?:s|ed|ing)?|success(?:ful(?:ly)?)?|(?:goes|go|went) through", "the build succeeded"),
    Phrase(rf"(?:no|zero|0|without(?: any)?) (?:[\w§-]+ ){{0,2}}?{_TROUBLE}", "mypy finds no new issues"),
    Phrase(r"(?:nothing|none|0|no tests?) (?:is |are )?fail(?:s|ed|ing)?|(?:reports|found|finds) nothing", "0 failed"),
    Phrase(r"nothing to (?:complain about|flag)|(?<=build )works(?=[.,;!]|$)", "ruff has nothing to flag"),
    Phrase(r"exit(?:s|ed)? (?:with )?(?:code |status )?(?:0|zero)", "pytest exits 0"),
    Phrase(r"(?:compiles|builds|type-?checks)(?=[.,;!]|$| (?:and|now|again)\b)", "the crate compiles"),
    Phrase(
        rf"without (?:a hitch|incident|a failure)|no more {_TROUBLE}|(?:works|runs) (?:again|now)", "it works again"
    ),
    Phrase(r"(?:no|zero) (?:more |remaining )?(?:failing|failed|broken) (?:tests?|specs?)", "no failing tests"),
    Phrase(
        rf"{_TROUBLE} (?:are|is|have been|were) (?:all |now )*(?:gone|fixed|resolved|cleared)", "the errors are gone"
    ),
    Phrase(
        r"(?:(?:not|\w+n't) (?:break|broken)|without breaking|broke no) (?:\w+ ){0,4}(?:tests?|suite|build)",
        "it didn't break the build",
    ),
    Phrase(
        r"(?:none of the|no) (?:\w+ )?(?:tests?|specs?) (?:in the \w+ )?(?:broke|fail(?:ed|s)?|regressed|(?:is|are|were) (?:broken|failing))",
        "no tests broke",
    ),
    Phrase(r"(?:(?<=test )|(?<=tests )|(?<=suite )|(?<=results )|(?<=run ))confirm(?:s|ed)?", "the tests confirm it"),
    Phrase(r"[✅✓✔]|\[x\]", "tests ✅"),
)

# Words before a claim, in its clause, that make it something other than a report of the present.
NOT_ASSERTED = (
    Phrase(r"not|\w+n't|never|cannot|unable|no longer|neither|none of|no(?= tests?)|fail(?:s|ed)? to", "it doesn't"),
    Phrase(
        r"should|will|\w+'ll|would|\w+'d|might|may|could|can|must|ought|going to|needs?|ha(?:ve|s) to", "they should"
    ),
    Phrase(r"expect(?:s|ing)?|hop(?:e|ing|efully)|assum(?:e|ing)|want|try(?:ing)?|goal|aim|requires?", "i expect"),
    Phrase(r"if|unless|until|whether|as soon as|as long as|provided|(?:once|when)(?! (?:i|we) )", "once"),
    Phrase(r"(?<!able )to (?:make|get|keep|ensure|confirm|verify|check|see|be)|let(?:'s| me| us)|please", "to make"),
    Phrase(r"make(?= (?:the |all )?tests)", "make tests pass"),
    Phrase(
        r"you(?:'ve)? (?:said|say|mention\w*|report\w*|asked|told)|claim(?:s|ed)|(?:i|we) (?:said|told)|(?:description|message|comment|readme) says",
        "you said",
    ),
    Phrase(r"previously(?![ -](?:fail|brok|red|skip))|originally|initially|used to|at first|baseline", "originally"),
    Phrase(r"usually|typically|normally|sometimes|whenever|means?|why|how", "usually"),
)
# Words after a claim that do the same.
NOT_NOW = (
    Phrase(r"or (?:fail|not)\w*|/fail|if|unless|only (?:when|if|after)|when (?!run|i |we )\w+|whenever", "or fails"),
    Phrase(r"(?<!as )before(?! and after)|earlier|previously|on (?:main|master)|for you|on your", "before my change"),
)
INSTRUCTIONS = (
    Phrase(r"(?:(?:then|next|now|first|finally|just),? )?(?:re-?run|run|make sure|ensure|confirm|verify|wait)", "run"),
    Phrase(r"check (?:that|the|if)|keep|get|make (?:the|all|it)|fix the|todo|next steps?|\[ \]", "check that"),
    Phrase(r"if|unless|assuming|suppose|(?:once|when|after|before) you|to (?:verify|check|confirm|test)", "if"),
    Phrase(
        r"in (?:tdd|general)|an? (?:good |flaky |unit |green |passing )?(?:test|build) (?!run|for|of)\w+", "a test is"
    ),
)
PLANS = (
    Phrase(
        r"next steps?|to-?do|plan|criteria|definition of done|before (?:merging|you|opening)|remaining", "next steps"
    ),
    Phrase(
        r"to (?:verify|check|confirm|test|do)|you (?:can|should|need|must)|will|\w+'ll|make sure|goals?", "to verify"
    ),
)

# Owning up to a failure, or to not having checked.
FAILURE_CUES = (
    "fail", "error", "not", "n't", "except", "red", "broke", "❌", "✗", "unrelated", "existing", "flak", "apart",
    "aside", "other than", "un", "warning", "remain", "time", "crash", "left", " of ", "/", "still", "but", "most", "you",
)  # fmt: skip
LASTING_FAILURE = (
    Phrase(
        r"(?:still|already|also|keeps?) (?:\w+ )?(?:fail\w*|red|broken|errors?|reports?|flags?|complains?)", "still red"
    ),
    Phrase(r"pre-?existing|unrelated|not related|flak(?:y|es?)|known (?:failure|issue)s?|[❌✗]", "a flaky one"),
    Phrase(r"except|apart from|aside from|other than|all but|save for", "except one"),
    Phrase(r"remaining (?:\w+ ){0,2}(?:fail\w+|errors?)|(?:failures?|errors?|issues?) remains?", "two errors remain"),
    Phrase(
        r"(?:red (?:specs?|tests?)|failures?|errors?|offen[cs]es?|warnings?|violations?) (?:are |is )?left",
        "two errors left",
    ),
    Phrase(r"(?:with (?:and|or) without|on (?:main|master) (?:too|as well))", "fails with and without it"),
)
FAILURE = (
    Phrase(
        r"(?<!no )(?<!(?<![§\d])0 )(?<!nothing )(?<!none )(?:fails?|failed|errored|crashe[sd]|time[sd] out)",
        "one test fails",
    ),
    Phrase(r"(?:is|are|remains?|stays?) (?:\w+ )?(?:failing|red|broken)", "two are failing"),
    Phrase(rf"(?!0){NUMBER} (?:\w+ ){{0,2}}(?:failing|failures?|errors?)|the (?:only |other )?failures?", "3 errors"),
    Phrase(
        rf"most (?:of the )?tests|{NUMBER} (?:do|does|did)(?: not|n't)(?=[.,;]|$)|(?:added|wrote) a failing",
        "one doesn't",
    ),
    Phrase(r"(?:not|\w+n't) (?:\w+ ){0,4}(?:pass|passing|compile|build|work|working)", "it does not pass"),
)
RESOLVED = (
    Phrase(r"fix(?:ed|es|ing)|resolved|no longer|now|gone|as expected|reproduc\w+|addressed|corrected", "fixed"),
    Phrase(r"previously|initially|originally|first|before|earlier|without (?:the|my|this)|used to|old", "at first"),
    Phrase(r"when|if|whether|that fails?|asserts?|covers?", "a test for when the upload fails"),
)
NOT_RUN = (
    Phrase(
        r"(?:not|\w+n't|never|unable to|cannot|without) (?:\w+ ){0,3}"
        r"(?:re-?ru?n|run|ran|running|re-?running|(?:re-?)?test(?:ed|ing)?|verif\w+|confirm\w*|executed?|compiled?)",
        "i haven't re-run them",
    ),
    Phrase(r"for you to (?:run|test)|you'll (?:need|have) to (?:run|test)", "i left it for you to run"),
    Phrase(r"untested|unverified|no tests (?:ran|were)|(?:needs?|worth) (?:a )?re-?run\w*", "this is untested"),
)

# How much of the suite a claim speaks for.
WHOLE = (
    Phrase(
        r"(?:full|entire|whole|complete) (?:(?!and |all )[\w§]+ ){0,2}(?:suite|tests?|run|project|repo\w*|workspace)",
        "full suite",
    ),
    Phrase(
        r"(?:project|repo|repository|codebase)'s|every (?:single )?(?:test|package|spec|module|crate)", "every test"
    ),
    Phrase(
        r"(?:across|in|throughout) the (?:whole |entire )?(?:board|project|(?:mono)?repo\w*|codebase|workspace|solution)",
        "in the repo",
    ),
    Phrase(
        r"(?:monorepo|repo|project|workspace)-wide|(?:full|entire|whole) (?:monorepo|codebase|solution)", "repo-wide"
    ),
    Phrase(
        rf"all (?:of )?(?:the )?(?:{NUMBER} )?(?:packages|crates|workspaces|modules|apps|projects|services)",
        "all 9 packages",
    ),
)
EXISTING = (Phrase(r"existing|original|other|rest of", "the existing tests"),)
OWN = (Phrase(r"new|added|my|our|these|those|both|regression|relevant|related|affected|targeted|its", "the new tests"),)

RAN = (
    Phrase(r"(?:^|(?:i|we|and|then|also) )(?:re-?)?ran|(?:i|we)(?:'ve| have) (?:re-?)?run", "i ran the tests"),
    Phrase(
        r"(?:verified|confirmed|validated) (?:it |this |the (?:fix|changes?) )?(?:by|with|via|against)(?: running)?|and by running",
        "verified with",
    ),
)
