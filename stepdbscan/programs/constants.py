"""Making a setting that is written into a function, as in `eps = 60`, one that we can set.

Such a line is compiled to look first for a global of ours, whose name no program can have. It is
set only for a call that has no other way to pass that setting, and the report says so.
"""

import ast

from stepdbscan.programs.guessing import LOCAL, role_of


def make_settable(definition: ast.stmt) -> set[str]:
    """Change the definition's syntax tree in place, and give the names of those globals."""
    names = set()
    for node in ast.walk(definition):
        match node:
            case ast.Assign([ast.Name(name) | ast.Attribute(attr=name)], ast.Constant(value)):
                if type(value) in (int, float) and role_of(name) in ("eps", "min_samples"):
                    names.add(name + LOCAL)
                    lookup = ast.parse(f"globals().get({name + LOCAL!r}, {value!r})", mode="eval")
                    for part in ast.walk(lookup.body):
                        ast.copy_location(part, node.value)
                    node.value = lookup.body
    return names
