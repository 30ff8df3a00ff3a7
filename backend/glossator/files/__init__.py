"""Reading users' files: documents as text, and tables or JSON as records."""
