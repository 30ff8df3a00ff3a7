"""The store: Label Studio's tasks and annotations as last heard, lateral batches, versions and the work owed."""
