import subprocess
import sys

SCRIPT = """
import sys, trajopt
problem = trajopt.load(sys.argv[1])
trajopt.draw(problem)
assert "matplotlib.pyplot" not in sys.modules

import matplotlib.pyplot as plt
plt.switch_backend("agg")
figure = trajopt.draw(problem)
assert [plt.figure(number) for number in plt.get_fignums()] == [figure]
plt.close(figure)
assert not plt.get_fignums()
"""


def test_pyplot_shows_a_figure_but_is_never_imported_for_it(request):
    problem = request.config.rootpath / "problems" / "parallel.toml"
    subprocess.run([sys.executable, "-c", SCRIPT, problem], check=True)
