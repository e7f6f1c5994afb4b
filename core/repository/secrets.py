"""Files that hold keys and passwords, and so must not be sent to a model by accident."""

import re
from pathlib import PurePath

_FOLDERS = {".ssh", ".aws", ".gnupg", ".kube"}
_NAME = re.compile(
    r"\.env([._-].*)?|.*\.env|\.envrc|[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|vault-token)"
    r"|id_(rsa|dsa|ecdsa|ed25519)([_-][\w-]*)?|kubeconfig|\.?(credentials|secrets?)(\.(json|ya?ml|toml|ini|txt|csv|xml))?"
    r"|(client[_-]secret|service[_-]?account).*\.json"
    r"|.*\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|tfstate\.backup)"
)
_HARMLESS = (".example", ".sample", ".template", ".dist")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,8}-----")
_ENCODED = re.compile(r"[A-Za-z0-9+/]{40,}")
# How DER's and OpenSSH's first bytes read in base64, for a key that is wrapped narrowly or cut short.
_KEY_START = re.compile(_PRIVATE_KEY.pattern + r"(?:\\+[nr]|\W){0,80}(?:M[A-I][A-Za-z0-9+/]{10}|b3BlbnNz)")
_BLOCK = re.compile(rf"^{_PRIVATE_KEY.pattern}\r?\n[A-Za-z0-9+/=]+\r?$", re.MULTILINE)


def is_secret(path: str | PurePath) -> bool:
    """Judged by the path alone; the file need not exist. Templates such as `.env.example` are not secrets."""
    parts = [part.lower() for part in PurePath(path).parts]
    if not parts or _FOLDERS.intersection(parts):
        return bool(parts)
    if parts[-2:] == [".docker", "config.json"]:
        return True
    return not parts[-1].endswith(_HARMLESS) and _NAME.fullmatch(parts[-1]) is not None


def holds_private_key(text: str) -> bool:
    """A header with nothing like a key in the same text is only a mention, as in code that parses keys."""
    if not _PRIVATE_KEY.search(text):
        return False
    if is_private_key(text) or _BLOCK.search(text) or _KEY_START.search(text):
        return True
    return any(map(_looks_random, _ENCODED.findall(text)))


def is_private_key(text: str) -> bool:
    """The text is a key's own file, and not something else with a key in it."""
    return _PRIVATE_KEY.match(text.lstrip()) is not None


def _looks_random(run: str) -> bool:
    """Unlike a hexadecimal digest, a path or a long name."""
    return sum(map(str.isupper, run)) > len(run) / 5 and any(map(str.islower, run)) and any(map(str.isdigit, run))
