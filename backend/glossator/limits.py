"""The stated limits of the service, each set well above real use."""

REQUEST_BYTES = 256 * 2**20
"""An event that announces 1,000 documents is 21 MB."""

DOCUMENT_CHARACTERS = 10_000_000
CONFIG_CHARACTERS = 1_000_000
CONFIG_DEPTH = 50
LABELS = 1_000

PREDICT_SECONDS = 80
"""Label Studio waits 100 s for `/predict`. Tasks not reached by then get no prediction, and are asked again."""

SETUP_SECONDS = 1.5
"""Label Studio waits 3 s for `/setup`, which may wait this long for the next task's prediction to be renewed."""

GARBAGE_THRESHOLD = 50_000
"""New objects between collections. At Python's default, loading a project spends a quarter of its time on them."""
