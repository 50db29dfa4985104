import shutil
import subprocess

import pytest

from trajopt.files.shell import command_line


@pytest.mark.parametrize("windows", [True, False])
@pytest.mark.parametrize(
    "word", ["方案(1).toml", "my gap.toml", "a&b;c", "it's", "0.1,0.2", "@a", ""]
)
def test_one_form_suits_every_shell(word, windows):
    assert (
        command_line(["solve", "车位/a-1.toml", word], windows) == f'solve 车位/a-1.toml "{word}"'
    )


@pytest.mark.parametrize(("word", "typed"), [("$a's", "'$a''s'"), ("“方案”", "'“方案”'")])
def test_powershell_expands_nothing(word, typed):
    assert command_line([word], windows=True) == typed


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
def test_a_posix_shell_reads_the_words_back():
    words = ["方案(1).toml", "$HOME `a` !b", "a\\b", 'it\'s "c"', "*", "~", "#1", "{a,b}"]
    script = command_line(["printf", "%s|", *words], windows=False)
    printed = subprocess.run(["sh"], input=script.encode(), capture_output=True, check=True)
    assert printed.stdout.decode().split("|")[:-1] == words
