"""The errors that Glossator raises on purpose. Each says what was wrong and what to do."""


class GlossatorError(Exception):
    """The base of every error whose message is meant for a user."""


class InputError(GlossatorError):
    """A file, request or argument cannot be used as it is."""


class ModelUnavailableError(GlossatorError):
    """A pre-trained model cannot be downloaded or loaded."""


class DamagedArtefactError(GlossatorError):
    """A stored index or model is incomplete, corrupt or in another format, and has to be rebuilt."""
