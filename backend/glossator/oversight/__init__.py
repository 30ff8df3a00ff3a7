"""What a project's manager looks at: progress, quality, agreement, the audit and the map."""
