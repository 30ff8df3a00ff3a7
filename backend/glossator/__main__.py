"""`python -m glossator`."""

from glossator.commands import main

main(prog_name="glossator")
