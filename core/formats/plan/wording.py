"""What a task's own words give away: too wide a scope, or a change that a person should see first."""

import re
from collections.abc import Iterable

MIN_CHARACTERS = 10
MAX_VERBS = 4
_VERBS = re.compile(
    "add|adjust|audit|benchmark|build|change|check|clean|configure|connect|convert|create|debug|define|delete|deploy|"
    "design|disable|document|drop|enable|extend|extract|fix|generate|implement|improve|install|integrate|investigate|"
    "merge|migrate|modify|monitor|move|optimi[sz]e|port|publish|redesign|refactor|release|remove|rename|replace|"
    "review|rewrite|run|set|setup|ship|split|test|update|upgrade|validate|verify|wire|write"
)
_LEADS_A_CLAUSE = re.compile(r"and|then|also|or|plus|first|next|finally|please|\W")
_WORD = re.compile(r"\w+(?:[-./'’]\w+)*|[,;:.&+*\n•-]")
_AREAS = {
    "a schema": re.compile(
        r"\b(schemas?|migrations?|ddl|alembic|prisma|sql$|(alter|create|drop) table"
        r"|(database|db|sql) (tables?|columns?)"
        r"|(add|drop|rename|remove)s? (\w+ ){0,4}columns? (\w+ ){1,4}table|migrate (\w+ ){0,3}(database|db|tables?))\b",
        re.MULTILINE,
    ),
    "authentication": re.compile(
        r"\b(auth[nz]?|authenticat\w+|authori[sz]\w+|oauth\d?|oidc|saml|sso|jwts?|log ?ins?|logout|sign ?(in|on)"
        r"|passwords?|credentials?|rbac|mfa|2fa|access control|api keys?|(access|refresh|session) (tokens?|cookies?))\b"
    ),
    "a public API": re.compile(
        r"\b(apis?|endpoints?|(?<=\w )routes?|openapi|swagger|graphql|grpc|proto|protobuf|webhooks?"
        r"|public interfaces?|breaking changes?)\b"
    ),
}


def action_verbs(text: str) -> list[str]:
    """The English verbs that open a clause. In "Add the build script", only the first word is one."""
    found, opening = [], True
    for word in _WORD.findall(text.lower()):
        verb = opening and bool(_VERBS.fullmatch(word))
        found += [word] * verb
        opening = verb or bool(_LEADS_A_CLAUSE.fullmatch(word))
    return found


def scope_problem(description: str) -> str | None:
    """Why a task with this description may not be created, and the fix."""
    text = description.strip()
    if len(text) < MIN_CHARACTERS:
        return f'"{text}" is under {MIN_CHARACTERS} characters. Say what is to be done, and to what.'
    if len(verbs := action_verbs(text)) > MAX_VERBS:
        return f"It has {len(verbs)} action verbs ({', '.join(verbs[:8])}), and the most is {MAX_VERBS}. Split it."
    return None


def sensitive_area(text: str, files: Iterable[str] = ()) -> str | None:
    """Which of a schema, authentication and a public API the words or the paths name. It errs towards naming one."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", "\n".join([text, *files]))
    # Both spellings are searched: the split finds authToken, and the whole finds GraphQL.
    words = re.sub(r"(?:[^\w\n]|_)+", " ", "\n".join([spaced, text, *files])).lower()
    return next((area for area, signs in _AREAS.items() if signs.search(words)), None)
