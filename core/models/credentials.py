"""Where the anthropic SDK would find credentials, worked out without the seconds that importing it takes."""

import os
import sys
from pathlib import Path

HOW_TO_SIGN_IN = "Set ANTHROPIC_API_KEY, or use --model local, which needs no key."


def claude_credentials() -> str | None:
    """The name of their source, in the SDK's own order. Never the secret itself."""
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE"):
        if os.environ.get(name):
            return name
    federated = os.environ.get("ANTHROPIC_FEDERATION_RULE_ID") and os.environ.get("ANTHROPIC_ORGANIZATION_ID")
    if federated and (os.environ.get("ANTHROPIC_IDENTITY_TOKEN") or os.environ.get("ANTHROPIC_IDENTITY_TOKEN_FILE")):
        return "workload identity federation"
    try:
        pointer = _config_folder() / "active_config"
        profile = (pointer.read_text(encoding="utf-8").strip() if pointer.is_file() else "") or "default"
        return f"the profile {profile}" if (_config_folder() / "configs" / f"{profile}.json").is_file() else None
    except (OSError, ValueError, RuntimeError):
        return None


def _config_folder() -> Path:
    if chosen := os.environ.get("ANTHROPIC_CONFIG_DIR"):
        return Path(chosen)
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming") / "Anthropic"
    return Path.home() / ".config" / "anthropic"
