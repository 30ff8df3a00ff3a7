"""The Glossator service: command line, settings, store, Label Studio protocol and client, jobs and pages."""
