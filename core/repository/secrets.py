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


def is_secret(path: str | PurePath) -> bool:
    """Judged by the path alone; the file need not exist. Templates such as `.env.example` are not secrets."""
    parts = [part.lower() for part in PurePath(path).parts]
    if not parts or _FOLDERS.intersection(parts):
        return bool(parts)
    if parts[-2:] == [".docker", "config.json"]:
        return True
    return not parts[-1].endswith(_HARMLESS) and _NAME.fullmatch(parts[-1]) is not None


def holds_private_key(text: str) -> bool:
    return _PRIVATE_KEY.search(text) is not None
