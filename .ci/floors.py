"""Print each lower bound of the package and of its users' extras as a pin."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
extras = project["optional-dependencies"]
for requirement in [
    *project["dependencies"],
    *extras["notebook"],
    *extras["pptx"],
    *extras["sklearn"],
    *extras["voice"],
]:
    print(re.sub(r"\[.*\]", "", requirement).replace(">=", "=="))
