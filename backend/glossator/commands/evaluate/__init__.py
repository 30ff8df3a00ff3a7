"""`glossator evaluate`. Each module here holds one `command`, named after the module."""

from glossator.console import ModuleGroup

command = ModuleGroup(__name__, help="Measure a method, beside its baselines, on your own data.")
