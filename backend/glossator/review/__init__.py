"""Review tasks: a companion project in Label Studio where one submission labels many similar sentences."""
