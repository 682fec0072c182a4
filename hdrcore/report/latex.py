"""Users' names and labels in LaTeX, where they must never be able to run a command."""

import re
import unicodedata

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_HARMLESS = frozenset(
    f"{_GREEK} varepsilon vartheta varphi ell hbar partial nabla infty odot oplus star ast prime "
    "times cdot pm sum ln log exp sin cos tan max min rm mathrm mathcal mathbf mathit frac sqrt "
    "hat bar tilde vec dot langle rangle perp parallel circ".split()
)
_SPECIAL = {
    **{character: "\\" + character for character in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"},
    **{"−": "$-$", "±": r"$\pm$", "×": r"$\times$"},
}


def _character(character: str) -> str:
    if character in _SPECIAL:
        return _SPECIAL[character]
    if not character.isprintable():
        return " "
    if ord(character) < 0x180:
        return character
    *kind, letter = unicodedata.name(character, "?").lower().replace("lamda", "lambda").split()
    letter = letter.capitalize() if "capital" in kind else letter
    # pdflatex stops at any other character, so it is named by its code.
    return f"$\\{letter}$" if letter in _GREEK.split() else f"(U+{ord(character):04X})"


def escaped(text: str) -> str:
    return "".join(map(_character, text))


def safe_math(label: str) -> str | None:
    """The label for math mode, or None unless it is plainly mathematics and nothing else."""
    label = label.strip().strip("$")
    commands = re.findall(r"\\([A-Za-z]+)", label)
    rest = re.sub(r"\\([A-Za-z]+|[,;! ])", "x", label)
    if not (0 < len(label) <= 200 and _HARMLESS.issuperset(commands)):
        return None
    if not re.fullmatch(r"[A-Za-z0-9 ()\[\]{}_^+\-=/.,:*'|~]*", rest) or re.search(
        r"[_^]\s*([_^}]|$)", rest
    ):
        return None
    while "{" in rest or "}" in rest:
        if re.search(r"([_^])\s*\w\s*\1", rest):
            return None
        rest, closed = re.subn(r"\{[^{}]*\}", "x", rest)
        if not closed:
            return None
    return None if re.search(r"([_^])\s*\w\s*\1", rest) else label
