import shutil
import sysconfig
from pathlib import Path

from repos import run


def test_imports_go_one_way():
    linter = shutil.which("lint-imports", path=sysconfig.get_path("scripts"))
    result = run([linter, "layers.toml", "--no-cache"], Path(__file__).parent)
    assert result.returncode == 0, result.stdout
