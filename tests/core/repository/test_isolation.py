"""A worktree's commands use the worktree's code, whatever the user has installed, and see little else."""

import shutil
import socket
import subprocess
import venv
from pathlib import Path

import pytest

from plenum.core.errors import CannotRun
from plenum.core.repository import workspace
from plenum.core.repository.branches import find_origin
from plenum.core.repository.sandbox import Sandbox, View, find_sandbox
from plenum.core.repository.workspace import Place, Workspace, Worktrees
from plenum.core.repository.worktree_folders import worktrees_folder
from plenum.core.settings.model import Commands
from tests.support.repository import commit, git, repository, write

SANDBOX = find_sandbox()
"""Found before a test narrows PATH: bubblewrap need not be in /usr/bin."""
sandboxed = pytest.mark.skipif(SANDBOX.name != "bubblewrap", reason="needs bubblewrap")
either = pytest.mark.parametrize("boxed", [False, pytest.param(True, marks=sandboxed)], ids=["bare", "boxed"])
FILES = {
    "pyproject.toml": '[project]\nname = "the-shop"\n',
    "src/shop/__init__.py": "WHERE = 'checkout'\n",
    "src/shop/old.py": "",
    "src/redis.py": "WHERE = 'checkout'\n",
    "tool": "#!/bin/sh\necho checkout\n",
    "index.js": "module.exports = 'checkout'\n",
}
EDIT = "sed -i.log s/checkout/branch/ src/shop/__init__.py tool index.js; rm src/shop/old.py; chmod +x tool"
FINDER = """\
import os, sys
from importlib.util import spec_from_file_location
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        stem = os.path.join({src!r}, *name.split("."))
        for file in (stem + "/__init__.py", stem + ".py"):
            if name.startswith("shop") and os.path.exists(file):
                return spec_from_file_location(name, file)
sys.meta_path.append(Finder)
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "me"))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    for name in ("VIRTUAL_ENV", "PYTHONPATH", "CARGO_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"):
        monkeypatch.delenv(name, raising=False)
    repository(home / "shop", FILES)
    return home


def activate(folder, monkeypatch):
    """Its site-packages."""
    venv.create(folder, symlinks=True)
    monkeypatch.setenv("VIRTUAL_ENV", str(folder))
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=":")
    return next(folder.glob("lib/*/site-packages"))


def program(path, text):
    write(path.parent, {path.name: text})
    path.chmod(0o755)


@pytest.fixture
def run(home, monkeypatch):
    async def run(command, boxed=True, setup=None, name="one", environment=(), reads=(), **more):
        monkeypatch.setattr(workspace, "find_sandbox", lambda: SANDBOX if boxed else Sandbox(None, "none"))
        origin = find_origin(home / "shop")
        given = {"commands": Commands(setup=setup), "no_sandbox": "none", "environment": environment}
        worktrees = Worktrees(
            Workspace(origin=origin, folder=str(worktrees_folder()), setup_reads=reads, **given), "run", home
        )
        async with worktrees.at(Place(name, origin.commit, origin.commit)) as worktree:
            return (await worktrees.command(worktree, command, **more)).output

    return run


@either
@pytest.mark.parametrize("road", ["pth", "finder", "copy", "variable"])
async def test_python_imports_the_branch_however_the_project_is_installed(home, run, monkeypatch, boxed, road):
    site, src = activate(home / "shop/.venv", monkeypatch), str(home / "shop/src")
    write(site, {"sitecustomize.py": "print('theirs ran')"})
    if road == "variable":
        monkeypatch.setenv("PYTHONPATH", src)
    roads = {
        "pth": {"shop.pth": src},
        "finder": {"shop.pth": "import shop_finder", "shop_finder.py": FINDER.format(src=src)},
        "copy": {
            "shop/__init__.py": "WHERE = 'stale'",
            "shop/old.py": "",
            "the_shop-1.dist-info/RECORD": "shop/old.py",
        },
    }
    write(site, roads.get(road, {}))
    script = "import shop; print(shop.WHERE, shop.__file__, flush=True); import shop.old"
    program(home / "shop/.venv/bin/shop", f"#!{home}/shop/.venv/bin/python\n{script}")
    output = await run(f"{EDIT}; shop", boxed)
    assert output.startswith("theirs ran\nbranch src/shop/__init__.py\n") and "No module named 'shop.old'" in output


async def test_a_library_is_not_taken_for_the_projects_file_of_the_same_name(home, run, monkeypatch):
    site = activate(home / "env", monkeypatch)
    write(site, {"redis.py": "WHERE = 'library'", "the_shop-1.dist-info/RECORD": "shop/__init__.py"})
    write(site, {"shop/__init__.py": "", "shop/_version.py": "N = 7"})
    command = "python -c 'import redis, shop._version as v; print(redis.WHERE, v.N)'"
    assert await run(command, boxed=False) == "library 7\n"


@either
async def test_setup_installs_beside_the_users_environment_and_never_into_it(home, run, monkeypatch, boxed):
    commit(home / "shop", {"tests/sample/.venv/pyvenv.cfg": "# Data for a test, and no environment\n"})
    write(site := activate(home / "env", monkeypatch), {"theirs.py": ""})
    installer = "import site, pathlib; pathlib.Path(site.getsitepackages()[0], 'added.py').touch()"
    write(site, {"pip.py": installer})
    program(home / "env/bin/check", f"#!{home}/env/bin/python\nimport theirs, added; print(1)")
    assert await run("check", boxed, setup="pip install -e .") == "1\n"
    assert not (site / "added.py").exists()


@either
async def test_variables_and_links_that_lead_to_the_checkout_lead_to_the_worktree(home, run, monkeypatch, boxed):
    (home / "shop/tool").chmod(0o755)
    for link, target in {"bin/tool": "shop/tool", "modules/@me/shop": "shop"}.items():
        (home / link).parent.mkdir(parents=True)
        (home / link).symlink_to(home / target)
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=":")
    values = {"NODE_PATH": home / "modules", "FLAGS": f"-I{home}/shop/src --db=sqlite:///{home}/shop/db"}
    values |= {"NEAR": home / "shop-2", "GOWORK": home / "go.work"}
    values |= {"UV_PROJECT_ENVIRONMENT": home / "env", "CARGO_TARGET_DIR": home / "target"}
    for name, value in values.items():
        monkeypatch.setenv(name, str(value))
    shown = 'echo $FLAGS ${NEAR##*/} $GOWORK $UV_PROJECT_ENVIRONMENT $CARGO_TARGET_DIR | sed "s|$PWD|W|g"'
    output = await run(f'{EDIT}; tool; cat "${{NODE_PATH%%:*}}/@me/shop/index.js"; {shown}', boxed)
    assert output == "branch\nmodule.exports = 'branch'\n-IW/src --db=sqlite:///W/db shop-2 off\n"


@either
async def test_what_a_subfolders_setup_installed_is_found_by_name(home, run, monkeypatch, boxed):
    program(home / "bin/corepack", '#!/bin/sh\necho "corepack $*"')
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=":")
    made = {"api/.venv/bin": "one", "apps/web/node_modules/.bin": "two"}
    steps = [f"mkdir -p {at} && echo 'echo {name}' > {at}/{name} && chmod +x {at}/*" for at, name in made.items()]
    setup = " && ".join([*steps, "corepack pnpm install", ": uv sync"])
    assert await run("one; two; pnpm test", boxed, setup=setup, own=True) == "one\ntwo\ncorepack pnpm test\n"


async def test_a_teammates_mention_of_corepack_does_not_replace_the_installed_manager(home, run, monkeypatch):
    program(home / "bin/pnpm", "#!/bin/sh\necho installed")
    program(home / "bin/corepack", "#!/bin/sh\necho corepack")
    monkeypatch.setenv("PATH", str(home / "bin"), prepend=":")
    await run("grep 'corepack pnpm' index.js", boxed=False, own=True)
    assert await run("pnpm test", boxed=False) == "installed\n"


@sandboxed
async def test_uv_run_installs_nothing_offline_and_colour_is_left_to_the_project(run):
    shown = "echo ${UV_NO_SYNC-syncs} $NO_COLOR"
    assert await run(f"{shown}; mkdir -p api/.venv/bin; touch api/.venv/pyvenv.cfg") == "syncs\n"
    assert (await run(shown), await run(shown, network=True)) == ("1\n", "syncs\n")


SECRETS = (
    ".netrc .npmrc .ssh/id .cargo/credentials.toml .local/share/keyrings/login .local/state/history notes/todo "
    "shop/.env env/pip.conf other/.env other/secrets.txt"
)


@sandboxed
@pytest.mark.parametrize("network", [False, True])
async def test_a_teammate_sees_toolchains_and_git_and_nothing_else_of_the_home(home, run, monkeypatch, network):
    write(activate(home / "env", monkeypatch), {"other.pth": str(home / "other")})
    write(home, dict.fromkeys(SECRETS.split(), "made-up-secret") | {"other/lib/__init__.py": "print('lib')"})
    write(worktrees_folder().parent, {"config.yaml": "made-up-secret"})
    git(home / "shop", "remote", "add", "origin", "https://me:made-up-secret@git.invalid/shop")
    monkeypatch.setenv("HTTPS_PROXY", "http://me:made-up-secret@proxy.invalid")
    program(home / "kits/one-1.0/bin/one", '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/name"')
    write(home, {"kits/one-1.0/lib/name": "one\n"})
    (home / "kits/current").symlink_to("one-1.0")
    program(home / ".cargo/bin/two", "#!/bin/sh\necho two")
    (home / ".local/bin").mkdir()
    (home / ".local/bin/one").symlink_to(home / "kits/current/bin/one")
    monkeypatch.setenv("PATH", f"{home}/.local/bin:{home}/.cargo/bin:{home}:{home}/shop", prepend=":")
    work = "one; two; python -c 'import lib'; echo >> tool; git status -s; git log --format=%s; git diff --name-only"
    search = f"env | grep -c made-up; grep -rls made-up-secret ~ {worktrees_folder().parent}"
    assert await run(f"{work}; {search}", own=True, network=network) == "one\ntwo\nlib\n M tool\nStart\ntool\n0\n"


@sandboxed
async def test_only_setup_reads_registry_settings_and_fills_the_caches_that_worktrees_share(home, run):
    write(home, {".npmrc": "mirror\n", ".cargo/config.toml": '[registry]\ntoken = "made-up"\n'})
    setup = 'mkdir -p "$CARGO_HOME/registry" && cat ~/.npmrc >> "$CARGO_HOME/registry/log"'
    await run("true", setup=setup)
    command = 'cd "$CARGO_HOME"; (echo x > registry/log; cat ~/.npmrc) 2>/dev/null; cat registry/log config.toml'
    assert (await run(command, setup=setup, name="two")).split() == ["mirror", "mirror", "[registry]"]


@sandboxed
async def test_setup_sees_its_installers_settings_and_no_other_key(home, run, monkeypatch):
    write(home, dict.fromkeys([".ssh/id", ".aws/credentials", ".netrc", ".pypirc", "other/.env"], "made-up-secret"))
    write(worktrees_folder().parent, {"runs.db": "made-up-secret"})
    settings = {
        ".npmrc": "cafile=~/certs/ca\ninit-module=~/.netrc\n",
        "certs/ca": "ca\n",
        "wheels/one": "wheel\n",
        ".config/pypoetry/auth.toml": '[pypi-token]\npypi = "made-up-secret"\n[http-basic.ours]\n',
        ".gitconfig": "[github]\ntoken = made-up-secret\n[include]\npath = more\n",
        "more": '[url "ssh://git@git.invalid/"]\ninsteadOf = ours:\n[http]\nextraHeader = made-up-secret\n',
    }
    write(home, settings)
    monkeypatch.setenv("UV_FIND_LINKS", f"file://{home}/wheels")
    seen = "cat $HOME/certs/ca $HOME/wheels/one $HOME/.config/pypoetry/auth.toml; git ls-remote --get-url ours:a"
    setup = f"({seen}; grep -rls made-up-secret $HOME $PLENUM_HOME; true) > seen 2>&1"
    assert await run("cat seen", setup=setup) == "ca\nwheel\n[http-basic.ours]\nssh://git@git.invalid/a\n"
    for own in (False, True):
        assert await run("cat $HOME/.npmrc 2>/dev/null", setup=setup, network=True, own=own) == ""


@sandboxed
async def test_one_setting_opens_ssh_to_setup_and_to_nothing_else(home, run, monkeypatch, tmp_path):
    write(tmp_path, {"me/.ssh/id": "key\n", "agent": "agent\n", "me/company.ini": ""})
    monkeypatch.setenv("SSH_AUTH_SOCK", str(tmp_path / "agent"))
    setup = "cat $HOME/.ssh/id $SSH_AUTH_SOCK > seen || ! echo 'git@git.invalid: Permission denied (publickey).'"
    with pytest.raises(CannotRun, match=r"over ssh, add `setup_reads: \[~/\.ssh\]` to .*config\.yaml"):
        await run("true", setup=setup)
    command = "cat seen $HOME/.ssh/id $HOME/../agent 2>/dev/null"
    assert await run(command, setup=setup, reads=("~/.ssh",), network=True) == "key\nagent\n"
    with pytest.raises(CannotRun, match=r"`setup_reads: \[~/company\.ini\]`"):
        await run("true", setup="cat $HOME/company.ini", name="two")


@sandboxed
@pytest.mark.parametrize("as_setup", [False, True])
async def test_no_password_is_read_from_gits_folder(home, run, as_setup):
    url = "https://me:made-up-secret@git.invalid/"
    git(home / "shop", "config", "extensions.worktreeConfig", "true")
    git(home / "shop", "config", "--worktree", "http.extraHeader", "made-up-secret")
    config = (
        f'[remote "origin"]\nurl = {url}shop?token=made-up-secret\n#url = {url}\n[url "{url}"]\ninsteadOf = a:\n'
        "[http] extraheader = Basic \\\nmade-up-secret\n[alias]\nup = !send made-up-secret\n"
        '[user]\nname = "A \\"B\\" \\\\ #C"\n[include]\npath = info/more\n'
    )
    with (home / "shop/.git/config").open("a", encoding="utf-8") as file:
        file.write(config)
    others = dict.fromkeys(["modules/lib/config", "logs/HEAD", "hooks/pre-push", "FETCH_HEAD"], url)
    write(home / "shop/.git", others | {"info/more": "[credential]\npassword = made-up-secret\n"})
    look = "echo >> tool; git status -s; git config user.name; git remote get-url origin; grep -rls made-up-secret ~"
    setup = f"({look}; true) > $TMPDIR/seen" if as_setup else None
    output = await run("cat $TMPDIR/seen" if setup else look, setup=setup, own=True)
    assert output == ' M tool\nA "B" \\ #C\nhttps://git.invalid/shop\n'


@sandboxed
@pytest.mark.skipif(not shutil.which("git-crypt"), reason="needs git-crypt")
async def test_git_works_on_encrypted_files_without_their_key(home, run):
    subprocess.run(["git-crypt", "init"], cwd=home / "shop", check=True, capture_output=True)
    commit(home / "shop", {".gitattributes": "vault/** filter=git-crypt diff=git-crypt\n"})
    commit(home / "shop", {"vault/a b": "one\n", "vault/c": "two\n"})
    work = "touch -t 200001010000 vault/*; echo three > vault/c; git status -s; git diff | grep '^[-+]t'"
    search = "grep -rls GITCRYPTKE[Y] ~ $PLENUM_HOME; git-crypt export-key - 2>/dev/null"
    assert await run(f"{work}; {search}", own=True) == " M vault/c\n-two\n+three\n"


@sandboxed
async def test_a_path_is_opened_by_the_person_and_never_by_a_teammate(home, run, monkeypatch):
    write(home, {"data/rows": "rows\n"})
    monkeypatch.setenv("DATA", str(home / "data"))
    assert await run("cat ~/data/rows") == await run("cat $DATA/rows", own=True, environment=("DATA",)) == "rows\n"
    await run("mkdir -p .venv && ln -s ~/data .venv/bin", own=True)
    assert "No such file" in await run("cat ~/data/rows", own=True)


@sandboxed
async def test_the_users_sockets_are_out_of_reach(home, run, monkeypatch, tmp_path):
    activate(home / "env", monkeypatch)
    connect = f"cd {tmp_path} && python -c \"import socket; socket.socket(socket.AF_UNIX).connect('s'); print(1)\""
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("s")
        server.listen()
        assert await run(connect, boxed=False, own=True) == "1\n"
        assert "FileNotFoundError" in await run(connect, own=True)


def test_the_macos_profile_lets_the_nearest_folder_decide():
    view = View(
        frozenset([Path("/me/data/w")]), frozenset([Path("/me"), Path('/me/kit/"k"')]), frozenset([Path("/me/kit")])
    )
    profile = Sandbox("sandbox-exec", "sandbox-exec").around(view, network=False)[2]
    assert profile.endswith(
        '(deny file-read-data (subpath "/me"))'
        '(allow file-read-data (subpath "/me/data/w"))(allow file-write* (subpath "/me/data/w"))'
        '(allow file-read-data (subpath "/me/kit"))(deny file-read-data (subpath "/me/kit/\\"k\\""))(deny network*)'
    )


@sandboxed
async def test_go_and_cargo_build_as_the_users_settings_say_but_inside_the_worktree(home, run, monkeypatch):
    go = f"GOPROXY=file://{home}/modules|https://me:made-up-secret@go.invalid\nGOFLAGS=-tags=ours\n"
    cargo = '[build]\ntarget-dir = "/x"\n'
    proxy = '[http]\nproxy = "me:made-up-secret@proxy.invalid"\n'
    write(home, {".config/go/env": go, "modules/list": "v1\n", ".cargo/config.toml": cargo + proxy})
    monkeypatch.setenv("RUSTFLAGS", "--cfg ours")
    output = await run(
        "cat seen $GOENV $CARGO_HOME/config.toml; echo $CARGO_TARGET_DIR $RUSTFLAGS",
        setup="cp $HOME/modules/list seen",
        own=True,
    )
    assert output == f"v1\nGOFLAGS=-tags=ours\n{cargo}target --cfg ours\n"


@either
async def test_what_cargo_builds_is_ignored_where_the_project_does_not_say_so(home, run, boxed):
    commit(home / "shop", {"Cargo.toml": '[package]\nname = "shop"\n'})
    build = "mkdir -p $CARGO_TARGET_DIR/debug && touch $CARGO_TARGET_DIR/debug/shop.d mine"
    assert await run(f"{build} && git status --short", boxed) == "?? mine\n"
