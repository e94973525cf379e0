"""Many tasks at once: reading people's files, working in parallel, resuming and writing the results."""
