"""Running the work that the store says is owed: on RQ workers, or in child processes of the server."""
