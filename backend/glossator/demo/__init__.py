"""The demo: Label Studio and Glossator on loopback, with sample projects."""
