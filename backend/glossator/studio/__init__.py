"""The edge with Label Studio: its configs, its JSON and its REST API. None of those goes further in."""
