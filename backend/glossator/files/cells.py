"""A spreadsheet cell's value as text."""

import re
from datetime import datetime, time


def shown(value: object, number_format: str) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value == int(value):
        # A case number such as 007 is often the number 7 in the format 000.
        return str(int(value)).zfill(len(number_format) if re.fullmatch("0+", number_format) else 0)
    return str(value)
