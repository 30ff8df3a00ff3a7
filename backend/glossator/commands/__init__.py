"""The command line. Each module here holds one `command`, named after the module."""

from glossator.console import ModuleGroup

main = ModuleGroup(
    __name__,
    name="glossator",
    help="Lateral annotation and draft revision for legal text, with Label Studio as the front end.",
)
